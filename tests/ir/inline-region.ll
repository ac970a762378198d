;--- bodies
target triple = "nvptx64-nvidia-cuda"
!llvm.module.flags = !{!0}
!0 = !{i32 7, !"openmp-device", i32 51}

define void @kernel() {
  call void @__kmpc_parallel_60(ptr null, i32 0, i32 1, i32 -1, i32 -1, ptr @pos_body, ptr null, ptr null, i64 0, i32 0)
  call void @__kmpc_parallel_60(ptr null, i32 0, i32 1, i32 -1, i32 -1, ptr @neg_noinline, ptr null, ptr null, i64 0, i32 0)
  call void @__kmpc_parallel_60(ptr null, i32 0, i32 1, i32 -1, i32 -1, ptr @neg_marked_already, ptr null, ptr null, i64 0, i32 0)
  call void @__kmpc_parallel_60(ptr null, i32 0, i32 1, i32 -1, i32 -1, ptr @external, ptr null, ptr null, i64 0, i32 0)
  ret void
}
declare void @external(ptr, ptr)

; CHECK: Function Attrs: alwaysinline
; CHECK-NEXT: @pos_body(
define internal void @pos_body(ptr %thread, ptr %bound_thread) {
  ret void
}

; REMARK: the region's body is marked noinline
define internal void @neg_noinline(ptr %thread, ptr %bound_thread) noinline {
  ret void
}

define internal void @neg_marked_already(ptr %thread, ptr %bound_thread) alwaysinline {
  ret void
}
