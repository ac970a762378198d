;--- loops
target triple = "nvptx64-nvidia-cuda"
!llvm.module.flags = !{!0}
!0 = !{i32 7, !"openmp-device", i32 51}
!llvm.ident = !{!1}
!1 = !{!"flang version 22"}

@environment = constant { { i8, i8, i8, i32, i32, i32, i32, i32, i32 } } { { i8, i8, i8, i32, i32, i32, i32, i32, i32 } { i8 1, i8 1, i8 2, i32 1, i32 128, i32 0, i32 0, i32 8, i32 1024 } }

; CHECK-LABEL: @pos_clauses(
; CHECK: [[NARROW:%.*]] = load i32, ptr %data
; CHECK: [[CHUNK:%.*]] = sext i32 [[NARROW]] to i64
; CHECK: call void @__devicertl_for_loop_4u(ptr @chunked, ptr %data, i32 9, i64 35, i64 [[CHUNK]], i64 1)
; CHECK-NOT: call void @__devicertl_loop_clauses
define void @pos_clauses(ptr %data) {
  call void @__kmpc_for_static_loop_4u(ptr null, ptr @chunked, ptr %data, i32 9, i32 0, i32 0, i8 0)
  ret void
}
define internal void @chunked(i32 %index, ptr %captures) {
  %narrow = load i32, ptr %captures
  %chunk = sext i32 %narrow to i64
  call void @__devicertl_loop_clauses(i64 0, i64 1, i64 35, i64 %chunk, i64 1)
  ret void
}

define ptx_kernel void @kernel(ptr %launch, ptr %data) {
  %thread = call i32 @__kmpc_target_init(ptr @environment, ptr %launch)
  %is_initial = icmp eq i32 %thread, -1
  br i1 %is_initial, label %user, label %exit
user:
  call void @__kmpc_parallel_60(ptr null, i32 0, i32 1, i32 -1, i32 -1, ptr @pos_combined, ptr null, ptr null, i64 1, i32 0)
  call void @__kmpc_target_deinit()
  ret void
exit:
  ret void
}
; CHECK-LABEL: @pos_combined(
; CHECK: call void @__devicertl_grid_loop_4u(ptr @plain, ptr %data, i32 9)
define internal void @pos_combined(ptr %thread, ptr %zero, ptr %data) {
  call void @__kmpc_distribute_for_static_loop_4u(ptr null, ptr @plain, ptr %data, i32 9, i32 0, i32 0, i32 0, i8 0)
  ret void
}
define internal void @plain(i32 %index, ptr %captures) {
  ret void
}

define void @neg_one_iteration_each(ptr %data) {
  call void @__kmpc_for_static_loop_4u(ptr null, ptr @plain, ptr %data, i32 9, i32 0, i32 0, i8 1)
  ret void
}

;--- computed
target triple = "nvptx64-nvidia-cuda"
!llvm.module.flags = !{!0}
!0 = !{i32 7, !"openmp-device", i32 51}
!llvm.ident = !{!1}
!1 = !{!"flang version 22"}

; REMARK: error: {{.*}}the chunk size of this loop is computed inside it
define void @neg_computed(ptr %data) {
  call void @__kmpc_for_static_loop_4u(ptr null, ptr @chunked, ptr %data, i32 9, i32 0, i32 0, i8 0)
  ret void
}
define internal void @chunked(i32 %index, ptr %captures) {
  %chunk = sext i32 %index to i64
  call void @__devicertl_loop_clauses(i64 0, i64 1, i64 35, i64 %chunk, i64 0)
  ret void
}
