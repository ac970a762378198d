;--- kernels
target triple = "nvptx64-nvidia-cuda"
!llvm.module.flags = !{!0}
!0 = !{i32 7, !"openmp-device", i32 51}
%configuration = type { i8, i8, i8, i32, i32, i32, i32, i32, i32 }

; CHECK: @default = {{.*}}i32 1, i32 256,
; CHECK: @limited = {{.*}}i32 1, i32 64,
@default = constant { %configuration } { %configuration { i8 0, i8 0, i8 2, i32 1, i32 128, i32 0, i32 0, i32 8, i32 1024 } }
@limited = constant { %configuration } { %configuration { i8 0, i8 0, i8 2, i32 1, i32 64, i32 0, i32 0, i32 8, i32 1024 } }
@generic = constant { %configuration } { %configuration { i8 0, i8 0, i8 1, i32 1, i32 128, i32 0, i32 0, i32 8, i32 1024 } }
@unchanged = constant { %configuration } { %configuration { i8 0, i8 0, i8 2, i32 1, i32 128, i32 0, i32 0, i32 8, i32 1024 } }

; The flags are 8, with 256 threads, and each thread is to have 4 iterations.
; CHECK: @pos_default_devicertl_record = global [5 x i64] [i64 1099511627784, i64 17179869184, i64 0, i64 0, i64 0]
; CHECK: @pos_limited_devicertl_record = global [5 x i64] [i64 8, i64 17179869184, i64 0, i64 0, i64 0]
; CHECK: @neg_generic_devicertl_record = global [5 x i64] zeroinitializer
; CHECK: @neg_no_loop_devicertl_record = global [5 x i64] zeroinitializer
@pos_default_devicertl_record = global [5 x i64] zeroinitializer
@pos_limited_devicertl_record = global [5 x i64] zeroinitializer
@neg_generic_devicertl_record = global [5 x i64] zeroinitializer
@neg_no_loop_devicertl_record = global [5 x i64] zeroinitializer

; CHECK: "nvvm.maxntid"="256"
define ptx_kernel void @pos_default() {
  call i32 @__kmpc_target_init(ptr @default, ptr null)
  call void @__devicertl_grid_for_init_4(ptr null, ptr null, ptr null, ptr null, i32 4)
  ret void
}

define ptx_kernel void @pos_limited() {
  call i32 @__kmpc_target_init(ptr @limited, ptr null)
  call void @__devicertl_grid_for_init_4(ptr null, ptr null, ptr null, ptr null, i32 4)
  ret void
}

; REMARK: the kernel has sequential code
define ptx_kernel void @neg_generic() {
  call i32 @__kmpc_target_init(ptr @generic, ptr null)
  call void @__devicertl_grid_for_init_4(ptr null, ptr null, ptr null, ptr null, i32 4)
  ret void
}

define ptx_kernel void @neg_no_loop() {
  call i32 @__kmpc_target_init(ptr @unchanged, ptr null)
  ret void
}
