;--- kernels
target triple = "nvptx64-nvidia-cuda"
!llvm.module.flags = !{!0}
!0 = !{i32 7, !"openmp-device", i32 51}
!1 = !{!"llvm.loop.vectorize.enable", i1 true}
!2 = !{!"llvm.loop.parallel_accesses", !3}
!3 = distinct !{}
%configuration = type { i8, i8, i8, i32, i32, i32, i32, i32, i32 }

; CHECK: @widened = {{.*}}i8 2, i32 1, i32 256,
@widened = constant { %configuration } { %configuration { i8 0, i8 0, i8 2, i32 1, i32 1, i32 0, i32 0, i32 0, i32 0 } }
@unchanged = constant { %configuration } { %configuration { i8 0, i8 0, i8 2, i32 1, i32 1, i32 0, i32 0, i32 0, i32 0 } }
@wide = constant { %configuration } { %configuration { i8 0, i8 0, i8 2, i32 1, i32 128, i32 0, i32 0, i32 0, i32 0 } }

; CHECK-LABEL: @pos_spread(
; CHECK: call void @__devicertl_grid_for_init_8(ptr %is_last, ptr %lower, ptr %upper, ptr %stride, i32 1)
; CHECK: [[STRIDE:%.*]] = load i64, ptr %stride
; CHECK-NEXT: %next = add i64 %index, [[STRIDE]]
; CHECK: call void @__devicertl_enter_block_region()
; CHECK-NEXT: @__kmpc_nvptx_parallel_reduce_nowait_v2(
; CHECK-NEXT: call void @__devicertl_leave_block_region()
define ptx_kernel void @pos_spread() {
  %is_last = alloca i32
  %lower = alloca i64
  %upper = alloca i64
  %stride = alloca i64
  %variable = alloca i64
  call i32 @__kmpc_target_init(ptr @widened, ptr null)
  %size = call i32 @__kmpc_get_hardware_num_threads_in_block()
  %chunk = zext i32 %size to i64
  call void @__kmpc_distribute_static_init_8(ptr null, i32 0, i32 91, ptr %is_last, ptr %lower, ptr %upper, ptr %stride, i64 1, i64 %chunk)
  br label %chunks
chunks:
  %first = load i64, ptr %lower
  store i64 %first, ptr %variable
  br label %loop
loop:
  %index = load i64, ptr %variable
  %next = add i64 %index, 1
  store i64 %next, ptr %variable
  br i1 poison, label %loop, label %advance, !llvm.loop !32
advance:
  %old_lower = load i64, ptr %lower
  %step_lower = load i64, ptr %stride
  %new_lower = add i64 %old_lower, %step_lower
  store i64 %new_lower, ptr %lower
  %old_upper = load i64, ptr %upper
  %step_upper = load i64, ptr %stride
  %new_upper = add i64 %old_upper, %step_upper
  store i64 %new_upper, ptr %upper
  br i1 poison, label %chunks, label %exit
exit:
  call i32 @__kmpc_nvptx_teams_reduce_nowait_v2(ptr null, ptr null, i32 1024, i64 4, ptr null, ptr null, ptr null, ptr null, ptr null, ptr null, ptr null)
  ret void
}
!32 = distinct !{!32, !1, !2}

; REMARK: the loop has a dist_schedule clause
define ptx_kernel void @neg_schedule() {
  %is_last = alloca i32
  %lower = alloca i64
  %upper = alloca i64
  %stride = alloca i64
  %variable = alloca i64
  call i32 @__kmpc_target_init(ptr @unchanged, ptr null)
  %size = call i32 @__kmpc_get_hardware_num_threads_in_block()
  %chunk = zext i32 %size to i64
  call void @__kmpc_distribute_static_init_8(ptr null, i32 0, i32 92, ptr %is_last, ptr %lower, ptr %upper, ptr %stride, i64 1, i64 %chunk)
  br label %chunks
chunks:
  %first = load i64, ptr %lower
  store i64 %first, ptr %variable
  br label %loop
loop:
  %index = load i64, ptr %variable
  %next = add i64 %index, 1
  store i64 %next, ptr %variable
  br i1 poison, label %loop, label %advance, !llvm.loop !33
advance:
  %old_lower = load i64, ptr %lower
  %step_lower = load i64, ptr %stride
  %new_lower = add i64 %old_lower, %step_lower
  store i64 %new_lower, ptr %lower
  %old_upper = load i64, ptr %upper
  %step_upper = load i64, ptr %stride
  %new_upper = add i64 %old_upper, %step_upper
  store i64 %new_upper, ptr %upper
  br i1 poison, label %chunks, label %exit
exit:
  call i32 @__kmpc_nvptx_teams_reduce_nowait_v2(ptr null, ptr null, i32 1024, i64 4, ptr null, ptr null, ptr null, ptr null, ptr null, ptr null, ptr null)
  ret void
}
!33 = distinct !{!33, !1, !2}

; REMARK: has an if or safelen clause
define ptx_kernel void @neg_safelen() {
  %is_last = alloca i32
  %lower = alloca i64
  %upper = alloca i64
  %stride = alloca i64
  %variable = alloca i64
  call i32 @__kmpc_target_init(ptr @unchanged, ptr null)
  %size = call i32 @__kmpc_get_hardware_num_threads_in_block()
  %chunk = zext i32 %size to i64
  call void @__kmpc_distribute_static_init_8(ptr null, i32 0, i32 91, ptr %is_last, ptr %lower, ptr %upper, ptr %stride, i64 1, i64 %chunk)
  br label %chunks
chunks:
  %first = load i64, ptr %lower
  store i64 %first, ptr %variable
  br label %loop
loop:
  %index = load i64, ptr %variable
  %next = add i64 %index, 1
  store i64 %next, ptr %variable
  br i1 poison, label %loop, label %advance, !llvm.loop !34
advance:
  %old_lower = load i64, ptr %lower
  %step_lower = load i64, ptr %stride
  %new_lower = add i64 %old_lower, %step_lower
  store i64 %new_lower, ptr %lower
  %old_upper = load i64, ptr %upper
  %step_upper = load i64, ptr %stride
  %new_upper = add i64 %old_upper, %step_upper
  store i64 %new_upper, ptr %upper
  br i1 poison, label %chunks, label %exit
exit:
  call i32 @__kmpc_nvptx_teams_reduce_nowait_v2(ptr null, ptr null, i32 1024, i64 4, ptr null, ptr null, ptr null, ptr null, ptr null, ptr null, ptr null)
  ret void
}
!34 = distinct !{!34, !1}

define ptx_kernel void @neg_threads() {
  %is_last = alloca i32
  %lower = alloca i64
  %upper = alloca i64
  %stride = alloca i64
  %variable = alloca i64
  call i32 @__kmpc_target_init(ptr @wide, ptr null)
  %size = call i32 @__kmpc_get_hardware_num_threads_in_block()
  %chunk = zext i32 %size to i64
  call void @__kmpc_distribute_static_init_8(ptr null, i32 0, i32 91, ptr %is_last, ptr %lower, ptr %upper, ptr %stride, i64 1, i64 %chunk)
  br label %chunks
chunks:
  %first = load i64, ptr %lower
  store i64 %first, ptr %variable
  br label %loop
loop:
  %index = load i64, ptr %variable
  %next = add i64 %index, 1
  store i64 %next, ptr %variable
  br i1 poison, label %loop, label %advance, !llvm.loop !35
advance:
  %old_lower = load i64, ptr %lower
  %step_lower = load i64, ptr %stride
  %new_lower = add i64 %old_lower, %step_lower
  store i64 %new_lower, ptr %lower
  %old_upper = load i64, ptr %upper
  %step_upper = load i64, ptr %stride
  %new_upper = add i64 %old_upper, %step_upper
  store i64 %new_upper, ptr %upper
  br i1 poison, label %chunks, label %exit
exit:
  call i32 @__kmpc_nvptx_teams_reduce_nowait_v2(ptr null, ptr null, i32 1024, i64 4, ptr null, ptr null, ptr null, ptr null, ptr null, ptr null, ptr null)
  ret void
}
!35 = distinct !{!35, !1, !2}
