;--- kernels
target triple = "nvptx64-nvidia-cuda"
!llvm.module.flags = !{!0}
!0 = !{i32 7, !"openmp-device", i32 51}

; CHECK-LABEL: @many_tasks(
; CHECK-NEXT: call void @__kmpc_omp_task() [[NOINLINE:#[0-9]+]]
; CHECK-NEXT: call void @__kmpc_barrier() [[NOINLINE]]
; CHECK-NEXT: call void @omp_get_level(){{$}}
define void @many_tasks() {
  call void @__kmpc_omp_task()
  call void @__kmpc_barrier()
  call void @omp_get_level()
  call void @__kmpc_omp_task()
  call void @__kmpc_omp_task()
  ret void
}

define ptx_kernel void @pos_nine_copies() {
  call void @many_tasks()
  call void @many_tasks()
  call void @many_tasks()
  ret void
}

; CHECK-LABEL: @neg_one_task(
; CHECK-NOT: #
; CHECK: ret void
; CHECK: attributes [[NOINLINE]] = { noinline }
define ptx_kernel void @neg_one_task() {
  call void @__kmpc_omp_task()
  call void @__kmpc_barrier()
  ret void
}

define void @__kmpc_omp_task() { ret void }
define void @__kmpc_barrier() { ret void }
define void @omp_get_level() { ret void }
