;--- loops
target triple = "nvptx64-nvidia-cuda"
!llvm.module.flags = !{!0}
!0 = !{i32 7, !"openmp-device", i32 51}
%configuration = type { i8, i8, i8, i32, i32, i32, i32, i32, i32 }

@spmd = constant { %configuration } { %configuration { i8 0, i8 0, i8 2, i32 1, i32 128, i32 0, i32 0, i32 4, i32 1024 } }
@generic = constant { %configuration } { %configuration { i8 0, i8 0, i8 1, i32 1, i32 128, i32 0, i32 0, i32 4, i32 1024 } }

; CHECK-LABEL: define internal void @pos_loop(
; CHECK: call void @__devicertl_enter_block_region()
; CHECK: call void @__devicertl_teams_loop_init_4(ptr %last, ptr %lower, ptr %upper, ptr %stride)
; CHECK: call i32 @__kmpc_nvptx_parallel_reduce_nowait_v2(ptr null, i64 4, ptr %list,
; CHECK-NEXT: call i32 @__kmpc_nvptx_teams_reduce_nowait_v2(
; CHECK-NEXT: call void @__devicertl_leave_block_region()
define internal void @pos_loop(ptr %list) {
  %last = alloca i32
  %lower = alloca i32
  %upper = alloca i32
  %stride = alloca i32
  %variable = alloca i32
  %size = call i32 @__kmpc_get_hardware_num_threads_in_block()
  call void @__kmpc_distribute_static_init_4(ptr null, i32 0, i32 91, ptr %last, ptr %lower, ptr %upper, ptr %stride, i32 1, i32 %size)
  %first = load i32, ptr %lower
  store i32 %first, ptr %variable
  %current = load i32, ptr %variable
  %next = add i32 %current, 1
  store i32 %next, ptr %variable
  %old_lower = load i32, ptr %lower
  %lower_step = load i32, ptr %stride
  %new_lower = add i32 %old_lower, %lower_step
  store i32 %new_lower, ptr %lower
  call i32 @__kmpc_nvptx_teams_reduce_nowait_v2(ptr null, ptr null, i32 1024, i64 4, ptr %list, ptr null, ptr null, ptr null, ptr null, ptr null, ptr null)
  ret void
}
define void @kernel_of_pos_loop() {
  call i32 @__kmpc_target_init(ptr @spmd, ptr null)
  call void @pos_loop(ptr null)
  ret void
}

define internal void @neg_dist_schedule(ptr %list) {
  %last = alloca i32
  %lower = alloca i32
  %upper = alloca i32
  %stride = alloca i32
  %variable = alloca i32
  %size = call i32 @__kmpc_get_hardware_num_threads_in_block()
  call void @__kmpc_distribute_static_init_4(ptr null, i32 0, i32 91, ptr %last, ptr %lower, ptr %upper, ptr %stride, i32 1, i32 64)
  %first = load i32, ptr %lower
  store i32 %first, ptr %variable
  %current = load i32, ptr %variable
  %next = add i32 %current, 1
  store i32 %next, ptr %variable
  %old_lower = load i32, ptr %lower
  %lower_step = load i32, ptr %stride
  %new_lower = add i32 %old_lower, %lower_step
  store i32 %new_lower, ptr %lower
  call i32 @__kmpc_nvptx_teams_reduce_nowait_v2(ptr null, ptr null, i32 1024, i64 4, ptr %list, ptr null, ptr null, ptr null, ptr null, ptr null, ptr null)
  ret void
}
define void @kernel_of_neg_dist_schedule() {
  call i32 @__kmpc_target_init(ptr @spmd, ptr null)
  call void @neg_dist_schedule(ptr null)
  ret void
}

define internal void @neg_combined(ptr %list) {
  %last = alloca i32
  %lower = alloca i32
  %upper = alloca i32
  %stride = alloca i32
  %variable = alloca i32
  %size = call i32 @__kmpc_get_hardware_num_threads_in_block()
  call void @__kmpc_distribute_static_init_4(ptr null, i32 0, i32 91, ptr %last, ptr %lower, ptr %upper, ptr %stride, i32 1, i32 %size)
  %first = load i32, ptr %lower
  store i32 %first, ptr %variable
  %current = load i32, ptr %variable
  %next = add i32 %current, %size
  store i32 %next, ptr %variable
  %old_lower = load i32, ptr %lower
  %lower_step = load i32, ptr %stride
  %new_lower = add i32 %old_lower, %lower_step
  store i32 %new_lower, ptr %lower
  call i32 @__kmpc_nvptx_teams_reduce_nowait_v2(ptr null, ptr null, i32 1024, i64 4, ptr %list, ptr null, ptr null, ptr null, ptr null, ptr null, ptr null)
  ret void
}
define void @kernel_of_neg_combined() {
  call i32 @__kmpc_target_init(ptr @spmd, ptr null)
  call void @neg_combined(ptr null)
  ret void
}

define internal void @neg_inner_loop(ptr %list) {
  %last = alloca i32
  %lower = alloca i32
  %upper = alloca i32
  %stride = alloca i32
  %variable = alloca i32
  %size = call i32 @__kmpc_get_hardware_num_threads_in_block()
  call void @__kmpc_distribute_static_init_4(ptr null, i32 0, i32 91, ptr %last, ptr %lower, ptr %upper, ptr %stride, i32 1, i32 %size)
  %first = load i32, ptr %lower
  store i32 %first, ptr %variable
  %current = load i32, ptr %variable
  %next = add i32 %current, 1
  store i32 %next, ptr %variable
  br label %next_chunk
next_chunk:
  %old_lower = load i32, ptr %lower
  %lower_step = load i32, ptr %stride
  %new_lower = add i32 %old_lower, %lower_step
  store i32 %new_lower, ptr %lower
  call i32 @__kmpc_nvptx_teams_reduce_nowait_v2(ptr null, ptr null, i32 1024, i64 4, ptr %list, ptr null, ptr null, ptr null, ptr null, ptr null, ptr null)
  ret void
}
define void @kernel_of_neg_inner_loop() {
  call i32 @__kmpc_target_init(ptr @spmd, ptr null)
  call void @neg_inner_loop(ptr null)
  ret void
}

define internal void @neg_generic(ptr %list) {
  %last = alloca i32
  %lower = alloca i32
  %upper = alloca i32
  %stride = alloca i32
  %variable = alloca i32
  %size = call i32 @__kmpc_get_hardware_num_threads_in_block()
  call void @__kmpc_distribute_static_init_4(ptr null, i32 0, i32 91, ptr %last, ptr %lower, ptr %upper, ptr %stride, i32 1, i32 %size)
  %first = load i32, ptr %lower
  store i32 %first, ptr %variable
  %current = load i32, ptr %variable
  %next = add i32 %current, 1
  store i32 %next, ptr %variable
  %old_lower = load i32, ptr %lower
  %lower_step = load i32, ptr %stride
  %new_lower = add i32 %old_lower, %lower_step
  store i32 %new_lower, ptr %lower
  call i32 @__kmpc_nvptx_teams_reduce_nowait_v2(ptr null, ptr null, i32 1024, i64 4, ptr %list, ptr null, ptr null, ptr null, ptr null, ptr null, ptr null)
  ret void
}
define void @kernel_of_neg_generic() {
  call i32 @__kmpc_target_init(ptr @generic, ptr null)
  call void @neg_generic(ptr null)
  ret void
}

define internal void @neg_no_advance(ptr %list) {
  %last = alloca i32
  %lower = alloca i32
  %upper = alloca i32
  %stride = alloca i32
  %variable = alloca i32
  %size = call i32 @__kmpc_get_hardware_num_threads_in_block()
  call void @__kmpc_distribute_static_init_4(ptr null, i32 0, i32 91, ptr %last, ptr %lower, ptr %upper, ptr %stride, i32 1, i32 %size)
  %first = load i32, ptr %lower
  store i32 %first, ptr %variable
  %current = load i32, ptr %variable
  %next = add i32 %current, 1
  store i32 %next, ptr %variable
  call i32 @__kmpc_nvptx_teams_reduce_nowait_v2(ptr null, ptr null, i32 1024, i64 4, ptr %list, ptr null, ptr null, ptr null, ptr null, ptr null, ptr null)
  ret void
}
define void @kernel_of_neg_no_advance() {
  call i32 @__kmpc_target_init(ptr @spmd, ptr null)
  call void @neg_no_advance(ptr null)
  ret void
}
