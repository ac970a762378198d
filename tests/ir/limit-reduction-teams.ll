;--- reductions
target triple = "nvptx64-nvidia-cuda"
!llvm.module.flags = !{!0}
!0 = !{i32 7, !"openmp-device", i32 51}

; CHECK-LABEL: @pos_cheap(
; CHECK: store i32 -1, ptr [[VARIABLE:%.*]], align
; CHECK: %count = call i32 @__devicertl_grid_distribute_init_4({{.*}}, i32 4)
; CHECK-NEXT: store i32 %count, ptr [[VARIABLE]]
; CHECK: [[ACTIVE:%.*]] = load i32, ptr [[VARIABLE]]
; CHECK-NEXT: call i32 @__devicertl_active_teams_reduce(i32 [[ACTIVE]], ptr null, i32 1024,
; CHECK-LABEL: @cheap(
; CHECK: call void @__devicertl_grid_for_init_4({{.*}}, i32 4)
define void @pos_cheap() {
  %count = call i32 @__devicertl_grid_distribute_init_4(ptr null, ptr null, ptr null, ptr null, i32 1)
  call void @__kmpc_parallel_60(ptr null, i32 0, i32 1, i32 -1, i32 -1, ptr @cheap, ptr null, ptr null, i64 0, i32 0)
  call i32 @__kmpc_nvptx_teams_reduce_nowait_v2(ptr null, ptr null, i32 1024, i64 4, ptr null, ptr null, ptr null, ptr null, ptr null, ptr null, ptr null)
  ret void
}
define internal void @cheap() {
  call void @__devicertl_grid_for_init_4(ptr null, ptr null, ptr null, ptr null, i32 1)
  ret void
}

; REMARK: the reduction is not that of one loop with a grid-wide stride
define void @neg_no_loop() {
  %count = call i32 @__devicertl_grid_distribute_init_4(ptr null, ptr null, ptr null, ptr null, i32 1)
  call void @__kmpc_parallel_60(ptr null, i32 0, i32 1, i32 -1, i32 -1, ptr @neg_empty, ptr null, ptr null, i64 0, i32 0)
  call i32 @__kmpc_nvptx_teams_reduce_nowait_v2(ptr null, ptr null, i32 1024, i64 4, ptr null, ptr null, ptr null, ptr null, ptr null, ptr null, ptr null)
  ret void
}
define internal void @neg_empty(ptr %thread, ptr %bound_thread) {
  ret void
}

; REMARK: the loop's body has several callers
define void @neg_copied() {
  %count = call i32 @__devicertl_grid_distribute_init_4(ptr null, ptr null, ptr null, ptr null, i32 1)
  call void @__kmpc_parallel_60(ptr null, i32 0, i32 1, i32 -1, i32 -1, ptr @neg_shared, ptr null, ptr null, i64 0, i32 0)
  call i32 @__kmpc_nvptx_teams_reduce_nowait_v2(ptr null, ptr null, i32 1024, i64 4, ptr null, ptr null, ptr null, ptr null, ptr null, ptr null, ptr null)
  ret void
}
define internal void @neg_shared() {
  call void @__devicertl_grid_for_init_4(ptr null, ptr null, ptr null, ptr null, i32 1)
  ret void
}
@other_use = global ptr @neg_shared

; REMARK: the loop's body is long, or has a call or an inner loop
define void @neg_call() {
  %count = call i32 @__devicertl_grid_distribute_init_4(ptr null, ptr null, ptr null, ptr null, i32 1)
  call void @__kmpc_parallel_60(ptr null, i32 0, i32 1, i32 -1, i32 -1, ptr @neg_calling, ptr null, ptr null, i64 0, i32 0)
  call i32 @__kmpc_nvptx_teams_reduce_nowait_v2(ptr null, ptr null, i32 1024, i64 4, ptr null, ptr null, ptr null, ptr null, ptr null, ptr null, ptr null)
  ret void
}
define internal void @neg_calling() {
  call void @__devicertl_grid_for_init_4(ptr null, ptr null, ptr null, ptr null, i32 1)
  call void @external()
  ret void
}

; REMARK: the loop's body is long, or has a call or an inner loop
define void @neg_two_loops() {
  %count = call i32 @__devicertl_grid_distribute_init_4(ptr null, ptr null, ptr null, ptr null, i32 1)
  call void @__kmpc_parallel_60(ptr null, i32 0, i32 1, i32 -1, i32 -1, ptr @neg_nest, ptr null, ptr null, i64 0, i32 0)
  call i32 @__kmpc_nvptx_teams_reduce_nowait_v2(ptr null, ptr null, i32 1024, i64 4, ptr null, ptr null, ptr null, ptr null, ptr null, ptr null, ptr null)
  ret void
}
define internal void @neg_nest(i1 %again) {
  call void @__devicertl_grid_for_init_4(ptr null, ptr null, ptr null, ptr null, i32 1)
  br label %outer
outer:
  br label %inner
inner:
  br i1 %again, label %inner, label %outer
}

;--- fortran
target triple = "nvptx64-nvidia-cuda"
!llvm.module.flags = !{!0}
!0 = !{i32 7, !"openmp-device", i32 51}
!llvm.ident = !{!1}
!1 = !{!"flang version 22"}

; CHECK-LABEL: @pos_in_kernel(
; CHECK: call i32 @__devicertl_grid_distribute_init_4u({{.*}}, i32 4)
; CHECK: icmp ule
; CHECK: call void @__devicertl_grid_for_init_4u({{.*}}, i32 4)
; CHECK: call i32 @__devicertl_active_teams_reduce(
define ptx_kernel void @pos_in_kernel(ptr %upper) {
  call void @__devicertl_grid_for_init_4u(ptr null, ptr null, ptr %upper, ptr null, i32 1)
  call i32 @__kmpc_nvptx_teams_reduce_nowait_v2(ptr null, ptr null, i32 1024, i64 8, ptr null, ptr null, ptr null, ptr null, ptr null, ptr null, ptr null)
  ret void
}
