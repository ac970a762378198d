;--- variables
target triple = "nvptx64-nvidia-cuda"
!llvm.module.flags = !{!0}
!0 = !{i32 7, !"openmp-device", i32 51}
!llvm.ident = !{!1}
!1 = !{!"flang version 22"}

; CHECK-LABEL: @pos_variables(
; CHECK: store i64 4,
; CHECK-NEXT: call void @__devicertl_copyprivate(i64 1, {{.*}}, ptr @_copy_i32.list, i32 %is_source)
; CHECK-NEXT: [[SNAPSHOT:%.*]] = call ptr @__devicertl_take_snapshot(ptr %array, i32 %is_source)
; CHECK: store i64 48,
; CHECK: call void @__devicertl_free_snapshot(ptr [[SNAPSHOT]], i32 %is_source)
define void @pos_variables(ptr %dummy, i32 %is_source) {
  %array = alloca [6 x i64]
  call void @__kmpc_copyprivate(ptr null, i32 0, i64 0, ptr %dummy, ptr @_copy_i32, i32 %is_source)
  call void @__kmpc_copyprivate(ptr null, i32 0, i64 0, ptr %array, ptr @_copy_box_3xi32, i32 %is_source)
  ret void
}
define internal void @_copy_i32(ptr %to, ptr %from) {
  %value = load i32, ptr %from
  ret void
}
define internal void @_copy_box_3xi32(ptr %to, ptr %from) {
  %value = load i32, ptr %from
  ret void
}

define void @neg_unknown_function(ptr %assign, i32 %is_source) {
  call void @__kmpc_copyprivate(ptr null, i32 0, i64 0, ptr null, ptr %assign, i32 %is_source)
  ret void
}
