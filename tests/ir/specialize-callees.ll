;--- pos_shared
target triple = "nvptx64-nvidia-cuda"
!llvm.module.flags = !{!0}
!0 = !{i32 7, !"openmp-device", i32 51}

; CHECK-LABEL: @outer(
; CHECK-NEXT: call void @shared1()
; CHECK-NEXT: call void @neg_no_region()
; CHECK-NEXT: call void @neg_replaceable()
; CHECK: define internal void @shared1()
define internal void @outer(ptr %thread, ptr %bound_thread) {
  call void @shared()
  call void @neg_no_region()
  call void @neg_replaceable()
  ret void
}

define void @neg_kernel() {
  call i32 @__kmpc_target_init(ptr null, ptr null)
  call void @__kmpc_parallel_60(ptr null, i32 0, i32 1, i32 -1, i32 -1, ptr @outer, ptr null, ptr null, i64 0, i32 0)
  call void @shared()
  ret void
}

define internal void @shared() {
  call void @__kmpc_parallel_60(ptr null, i32 0, i32 1, i32 -1, i32 -1, ptr @inner, ptr null, ptr null, i64 0, i32 0)
  ret void
}

define void @neg_no_region() {
  ret void
}

define weak void @neg_replaceable() {
  call void @__kmpc_parallel_60(ptr null, i32 0, i32 1, i32 -1, i32 -1, ptr @inner, ptr null, ptr null, i64 0, i32 0)
  ret void
}
define internal void @inner(ptr %thread, ptr %bound_thread) {
  ret void
}

;--- neg_only_nested
target triple = "nvptx64-nvidia-cuda"
!llvm.module.flags = !{!0}
!0 = !{i32 7, !"openmp-device", i32 51}

; CHECK-NOT: @neg_only_nested1
define void @kernel() {
  call void @__kmpc_parallel_60(ptr null, i32 0, i32 1, i32 -1, i32 -1, ptr @neg_outer, ptr null, ptr null, i64 0, i32 0)
  ret void
}

define internal void @neg_outer(ptr %thread, ptr %bound_thread) {
  call void @neg_only_nested()
  ret void
}

define internal void @neg_only_nested() {
  call void @__kmpc_parallel_60(ptr null, i32 0, i32 1, i32 -1, i32 -1, ptr @inner, ptr null, ptr null, i64 0, i32 0)
  ret void
}
define internal void @inner(ptr %thread, ptr %bound_thread) {
  ret void
}
