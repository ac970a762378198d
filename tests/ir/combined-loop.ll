;--- loops
target triple = "nvptx64-nvidia-cuda"
!llvm.module.flags = !{!0}
!0 = !{i32 7, !"openmp-device", i32 51}

; CHECK-LABEL: @pos_grid(
; CHECK: call i32 @__devicertl_grid_distribute_init_4(ptr %last, ptr %lower, ptr %upper, ptr %stride, i32 1)
; CHECK: store i32 2147483647, ptr %lower
; CHECK-LABEL: @grid_body(
; CHECK: call void @__devicertl_grid_for_init_4(
; CHECK: icmp ule i32 %current, 99
; CHECK: call i32 @llvm.uadd.sat.i32(i32 %current, i32 %step)
define void @pos_grid() {
  %last = alloca i32
  %lower = alloca i32
  %upper = alloca i32
  %stride = alloca i32
  %size = call i32 @__kmpc_get_hardware_num_threads_in_block()
  call void @__kmpc_distribute_static_init_4(ptr null, i32 0, i32 91, ptr %last, ptr %lower, ptr %upper, ptr %stride, i32 1, i32 %size)
  call void @__kmpc_parallel_60(ptr null, i32 0, i32 1, i32 -1, i32 -1, ptr @grid_body, ptr null, ptr null, i64 0, i32 0)
  %old_lower = load i32, ptr %lower
  %lower_step = load i32, ptr %stride
  %new_lower = add i32 %old_lower, %lower_step
  store i32 %new_lower, ptr %lower
  ret void
}
define internal void @grid_body(ptr %thread, ptr %bound_thread) {
  %last = alloca i32
  %lower = alloca i32
  %upper = alloca i32
  %stride = alloca i32
  %variable = alloca i32
  call void @__kmpc_for_static_init_4(ptr null, i32 0, i32 33, ptr %last, ptr %lower, ptr %upper, ptr %stride, i32 1, i32 1)
  %current = load i32, ptr %variable
  %continues = icmp sle i32 %current, 99
  %step = load i32, ptr %stride
  %next = add i32 %current, %step
  store i32 %next, ptr %variable
  ret void
}

; CHECK-LABEL: @pos_num_threads(
; CHECK: call void @__devicertl_block_distribute_init_4({{.*}}, i32 %size)
; CHECK-LABEL: @partial_body(
; CHECK: call void @__devicertl_cyclic_for_init_4(
define void @pos_num_threads() {
  %last = alloca i32
  %lower = alloca i32
  %upper = alloca i32
  %stride = alloca i32
  %size = call i32 @__kmpc_get_hardware_num_threads_in_block()
  call void @__kmpc_distribute_static_init_4(ptr null, i32 0, i32 91, ptr %last, ptr %lower, ptr %upper, ptr %stride, i32 1, i32 %size)
  call void @__kmpc_parallel_60(ptr null, i32 0, i32 1, i32 7, i32 -1, ptr @partial_body, ptr null, ptr null, i64 0, i32 0)
  %old_lower = load i32, ptr %lower
  %lower_step = load i32, ptr %stride
  %new_lower = add i32 %old_lower, %lower_step
  store i32 %new_lower, ptr %lower
  ret void
}
define internal void @partial_body(ptr %thread, ptr %bound_thread) {
  %last = alloca i32
  %lower = alloca i32
  %upper = alloca i32
  %stride = alloca i32
  %variable = alloca i32
  call void @__kmpc_for_static_init_4(ptr null, i32 0, i32 33, ptr %last, ptr %lower, ptr %upper, ptr %stride, i32 1, i32 1)
  %current = load i32, ptr %variable
  %continues = icmp sle i32 %current, 99
  %step = load i32, ptr %stride
  %next = add i32 %current, %step
  store i32 %next, ptr %variable
  ret void
}

; CHECK-LABEL: @pos_inner_schedule(
; CHECK: call void @__devicertl_block_distribute_init_4(
define void @pos_inner_schedule() {
  %last = alloca i32
  %lower = alloca i32
  %upper = alloca i32
  %stride = alloca i32
  %size = call i32 @__kmpc_get_hardware_num_threads_in_block()
  call void @__kmpc_distribute_static_init_4(ptr null, i32 0, i32 91, ptr %last, ptr %lower, ptr %upper, ptr %stride, i32 1, i32 %size)
  call void @__kmpc_parallel_60(ptr null, i32 0, i32 1, i32 -1, i32 -1, ptr @neg_chunked_body, ptr null, ptr null, i64 0, i32 0)
  %old_lower = load i32, ptr %lower
  %lower_step = load i32, ptr %stride
  %new_lower = add i32 %old_lower, %lower_step
  store i32 %new_lower, ptr %lower
  ret void
}
define internal void @neg_chunked_body(ptr %thread, ptr %bound_thread) {
  %last = alloca i32
  %lower = alloca i32
  %upper = alloca i32
  %stride = alloca i32
  %variable = alloca i32
  call void @__kmpc_for_static_init_4(ptr null, i32 0, i32 33, ptr %last, ptr %lower, ptr %upper, ptr %stride, i32 1, i32 4)
  %current = load i32, ptr %variable
  %continues = icmp sle i32 %current, 99
  %step = load i32, ptr %stride
  %next = add i32 %current, %step
  store i32 %next, ptr %variable
  ret void
}

; CHECK-LABEL: @pos_inner_chunk_loop(
; CHECK: call void @__devicertl_block_distribute_init_4(
define void @pos_inner_chunk_loop() {
  %last = alloca i32
  %lower = alloca i32
  %upper = alloca i32
  %stride = alloca i32
  %size = call i32 @__kmpc_get_hardware_num_threads_in_block()
  call void @__kmpc_distribute_static_init_4(ptr null, i32 0, i32 91, ptr %last, ptr %lower, ptr %upper, ptr %stride, i32 1, i32 %size)
  call void @__kmpc_parallel_60(ptr null, i32 0, i32 1, i32 -1, i32 -1, ptr @neg_steps_upper, ptr null, ptr null, i64 0, i32 0)
  %old_lower = load i32, ptr %lower
  %lower_step = load i32, ptr %stride
  %new_lower = add i32 %old_lower, %lower_step
  store i32 %new_lower, ptr %lower
  ret void
}
define internal void @neg_steps_upper(ptr %thread, ptr %bound_thread) {
  %last = alloca i32
  %lower = alloca i32
  %upper = alloca i32
  %stride = alloca i32
  %variable = alloca i32
  call void @__kmpc_for_static_init_4(ptr null, i32 0, i32 33, ptr %last, ptr %lower, ptr %upper, ptr %stride, i32 1, i32 1)
  %current = load i32, ptr %upper
  %continues = icmp sle i32 %current, 99
  %step = load i32, ptr %stride
  %next = add i32 %current, %step
  store i32 %next, ptr %upper
  ret void
}

; REMARK: the loop is not combined, or has its own schedule at both levels
define void @neg_both_schedules() {
  %last = alloca i32
  %lower = alloca i32
  %upper = alloca i32
  %stride = alloca i32
  %size = call i32 @__kmpc_get_hardware_num_threads_in_block()
  call void @__kmpc_distribute_static_init_4(ptr null, i32 0, i32 91, ptr %last, ptr %lower, ptr %upper, ptr %stride, i32 1, i32 64)
  call void @__kmpc_parallel_60(ptr null, i32 0, i32 1, i32 -1, i32 -1, ptr @neg_chunked_body, ptr null, ptr null, i64 0, i32 0)
  %old_lower = load i32, ptr %lower
  %lower_step = load i32, ptr %stride
  %new_lower = add i32 %old_lower, %lower_step
  store i32 %new_lower, ptr %lower
  ret void
}

define void @neg_optnone() noinline optnone {
  %last = alloca i32
  %lower = alloca i32
  %upper = alloca i32
  %stride = alloca i32
  %size = call i32 @__kmpc_get_hardware_num_threads_in_block()
  call void @__kmpc_distribute_static_init_4(ptr null, i32 0, i32 91, ptr %last, ptr %lower, ptr %upper, ptr %stride, i32 1, i32 %size)
  call void @__kmpc_parallel_60(ptr null, i32 0, i32 1, i32 -1, i32 -1, ptr @neg_chunked_body, ptr null, ptr null, i64 0, i32 0)
  %old_lower = load i32, ptr %lower
  %lower_step = load i32, ptr %stride
  %new_lower = add i32 %old_lower, %lower_step
  store i32 %new_lower, ptr %lower
  ret void
}

define void @neg_external_body() {
  %last = alloca i32
  %lower = alloca i32
  %upper = alloca i32
  %stride = alloca i32
  %size = call i32 @__kmpc_get_hardware_num_threads_in_block()
  call void @__kmpc_distribute_static_init_4(ptr null, i32 0, i32 91, ptr %last, ptr %lower, ptr %upper, ptr %stride, i32 1, i32 %size)
  call void @__kmpc_parallel_60(ptr null, i32 0, i32 1, i32 -1, i32 -1, ptr @external, ptr null, ptr null, i64 0, i32 0)
  %old_lower = load i32, ptr %lower
  %lower_step = load i32, ptr %stride
  %new_lower = add i32 %old_lower, %lower_step
  store i32 %new_lower, ptr %lower
  ret void
}
declare void @external(ptr, ptr)

define void @neg_no_region(ptr %variable) {
  call void @__kmpc_distribute_static_init_4(ptr null, i32 0, i32 92, ptr %variable, ptr %variable, ptr %variable, ptr %variable, i32 1, i32 1)
  ret void
}

define void @neg_signature() {
  call void @__kmpc_distribute_static_init_8(ptr null)
  call void @__kmpc_parallel_60(ptr null, i32 0, i32 1, i32 -1, i32 -1, ptr @neg_chunked_body, ptr null, ptr null, i64 0, i32 0)
  ret void
}
