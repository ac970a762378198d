;--- regions
target triple = "nvptx64-nvidia-cuda"
!llvm.module.flags = !{!0}
!0 = !{i32 7, !"openmp-device", i32 51}

define void @neg_outermost() {
  call i32 @__kmpc_target_init(ptr null, ptr null)
  call void @__kmpc_parallel_60(ptr null, i32 0, i32 1, i32 -1, i32 -1, ptr @pos_worksharing, ptr null, ptr null, i64 0, i32 0)
  call void @__kmpc_parallel_60(ptr null, i32 0, i32 1, i32 -1, i32 -1, ptr @pos_query, ptr null, ptr null, i64 0, i32 0)
  call void @__kmpc_parallel_60(ptr null, i32 0, i32 1, i32 -1, i32 -1, ptr @neg_external_body, ptr null, ptr null, i64 0, i32 0)
  call void @__kmpc_parallel_60(ptr null, i32 0, i32 1, i32 -1, i32 -1, ptr @neg_signature, ptr null, ptr null, i64 0, i32 0)
  ret void
}

; CHECK-LABEL: define internal void @pos_worksharing(
; CHECK-NOT: @__devicertl_enter_nested
; CHECK: call void @loop1(
define internal void @pos_worksharing(ptr %thread, ptr %bound_thread) {
  call void @__kmpc_parallel_60(ptr null, i32 0, i32 1, i32 -1, i32 -1, ptr @loop, ptr null, ptr null, i64 0, i32 0)
  ret void
}

; CHECK-LABEL: define internal void @pos_query(
; CHECK: [[OUTER:%.*]] = call i32 @__devicertl_enter_nested()
; CHECK-NEXT: call void @query(
; CHECK-NEXT: call void @__devicertl_leave_nested(i32 [[OUTER]])
define internal void @pos_query(ptr %thread, ptr %bound_thread) {
  call void @__kmpc_parallel_60(ptr null, i32 0, i32 1, i32 -1, i32 -1, ptr @query, ptr null, ptr null, i64 0, i32 0)
  ret void
}

; REMARK-DAG: the region's body is not in this file
define internal void @neg_external_body(ptr %thread, ptr %bound_thread) {
  call void @__kmpc_parallel_60(ptr null, i32 0, i32 1, i32 -1, i32 -1, ptr @external, ptr null, ptr null, i64 0, i32 0)
  ret void
}
declare void @external(ptr, ptr)

; REMARK-DAG: the region's body has an unexpected signature
define internal void @neg_signature(ptr %thread, ptr %bound_thread) {
  call void @__kmpc_parallel_60(ptr null, i32 0, i32 1, i32 -1, i32 -1, ptr @takes_float, ptr null, ptr null, i64 0, i32 0)
  ret void
}

; REMARK-DAG: the region may be reached both inside and outside other regions
define void @neg_exported() {
  call void @__kmpc_parallel_60(ptr null, i32 0, i32 1, i32 -1, i32 -1, ptr @query, ptr null, ptr null, i64 0, i32 0)
  ret void
}

define internal void @takes_float(ptr %thread, ptr %bound_thread, float %capture) {
  ret void
}

define internal void @query(ptr %thread, ptr %bound_thread) {
  call i32 @omp_get_level()
  ret void
}

; CHECK-LABEL: define internal void @loop1(
; CHECK-NEXT: call void @__devicertl_solo_for_init_4({{.*}}, i32 34, i32 1)
; CHECK-NEXT: store i32 1,
define internal void @loop(ptr %variable, ptr %result) {
  call void @__kmpc_for_static_init_4(ptr null, i32 0, i32 34, ptr %variable, ptr %variable, ptr %variable, ptr %variable, i32 1, i32 1)
  %holds_result = call i32 @__kmpc_nvptx_parallel_reduce_nowait_v2(ptr null, i64 4, ptr null, ptr null, ptr null)
  store i32 %holds_result, ptr %result
  ret void
}
