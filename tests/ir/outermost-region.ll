;--- regions
target triple = "nvptx64-nvidia-cuda"
!llvm.module.flags = !{!0}
!0 = !{i32 7, !"openmp-device", i32 51}

; CHECK: @__devicertl_outermost_region = linkonce_odr hidden unnamed_addr constant [6 x i32] [i32 0, i32 32768,
; CHECK-LABEL: @pos_kernel(
; CHECK: call void @__kmpc_parallel_60(ptr @__devicertl_outermost_region,
define void @pos_kernel() {
  call i32 @__kmpc_target_init(ptr null, ptr null)
  call void @__kmpc_parallel_60(ptr null, i32 0, i32 1, i32 -1, i32 -1, ptr @neg_nested, ptr null, ptr null, i64 0, i32 0)
  call void @neg_exported()
  call void @neg_address_taken(ptr @neg_address_taken)
  ret void
}

define internal void @neg_nested(ptr %thread, ptr %bound_thread) {
  call void @__kmpc_parallel_60(ptr null, i32 0, i32 1, i32 -1, i32 -1, ptr @body, ptr null, ptr null, i64 0, i32 0)
  ret void
}

define void @neg_exported() {
  call void @__kmpc_parallel_60(ptr null, i32 0, i32 1, i32 -1, i32 -1, ptr @body, ptr null, ptr null, i64 0, i32 0)
  ret void
}

define internal void @neg_address_taken(ptr %itself) {
  call void @__kmpc_parallel_60(ptr null, i32 0, i32 1, i32 -1, i32 -1, ptr @body, ptr null, ptr null, i64 0, i32 0)
  ret void
}
define internal void @body(ptr %thread, ptr %bound_thread) {
  ret void
}
