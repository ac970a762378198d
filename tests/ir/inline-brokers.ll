;--- calls
target triple = "nvptx64-nvidia-cuda"
!llvm.module.flags = !{!0}
!0 = !{i32 7, !"openmp-device", i32 51}

; CHECK-LABEL: @pos_region(
; CHECK-NEXT: call void @body()
define void @pos_region() {
  call void @__kmpc_parallel_60(ptr @body)
  ret void
}

define void @neg_not_linked() {
  call void @__kmpc_nvptx_parallel_reduce_nowait_v2(ptr @body)
  ret void
}

define internal void @__kmpc_parallel_60(ptr %callback) {
  call void %callback()
  ret void
}
declare void @body()
