;--- kernels
target triple = "nvptx64-nvidia-cuda"
!llvm.module.flags = !{!0}
!0 = !{i32 7, !"openmp-device", i32 51}
%configuration = type { i8, i8, i8, i32, i32, i32, i32, i32, i32 }
@environment = constant { %configuration } { %configuration { i8 0, i8 0, i8 2, i32 1, i32 128, i32 0, i32 0, i32 8, i32 1024 } }

; The flags are 6, with 128 threads, and a reduction record has 8 bytes.
; CHECK: @__omp_offloading_pos_kernel_devicertl_record = weak protected addrspace(1) global [5 x i64] [i64 549755813894, i64 8, i64 0, i64 0, i64 0]
define ptx_kernel void @__omp_offloading_pos_kernel() {
  call i32 @__kmpc_target_init(ptr @environment, ptr null)
  ret void
}

; CHECK: @__omp_offloading_pos_bare_devicertl_record = {{.*}} zeroinitializer
define ptx_kernel void @__omp_offloading_pos_bare() {
  ret void
}

; CHECK-NOT: @neg_cuda_kernel_devicertl_record
define ptx_kernel void @neg_cuda_kernel() {
  ret void
}
