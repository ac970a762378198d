;--- regions
target triple = "nvptx64-nvidia-cuda"
!llvm.module.flags = !{!0}
!0 = !{i32 7, !"openmp-device", i32 51}
!llvm.ident = !{!1}
!1 = !{!"flang version 22"}

@environment = constant { { i8, i8, i8, i32, i32, i32, i32, i32, i32 } } { { i8, i8, i8, i32, i32, i32, i32, i32, i32 } { i8 1, i8 1, i8 2, i32 1, i32 128, i32 0, i32 0, i32 8, i32 1024 } }

; CHECK-LABEL: @pos_whole_block(
; CHECK: call void @__devicertl_enter_block_region()
; CHECK-NEXT: call void @reducing(ptr {{.*}}, ptr %data)
; CHECK-NEXT: call void @__devicertl_leave_block_region()
define ptx_kernel void @pos_whole_block(ptr %launch, ptr %data) {
  %list = alloca [1 x ptr]
  %thread = call i32 @__kmpc_target_init(ptr @environment, ptr %launch)
  %is_initial = icmp eq i32 %thread, -1
  br i1 %is_initial, label %user, label %exit
user:
  store ptr %data, ptr %list
  call void @__kmpc_parallel_60(ptr null, i32 0, i32 1, i32 -1, i32 -1, ptr @reducing, ptr null, ptr %list, i64 1, i32 0)
  call void @__kmpc_target_deinit()
  ret void
exit:
  ret void
}
define internal void @reducing(ptr %thread, ptr %zero, ptr %captures) {
  call i32 @__kmpc_nvptx_teams_reduce_nowait_v2(ptr null, ptr null, i32 1024, i64 8, ptr null, ptr null, ptr null, ptr null, ptr null, ptr null, ptr null)
  ret void
}

; REMARK: the region may have fewer threads than its team
define ptx_kernel void @neg_num_threads(ptr %launch, ptr %data) {
  %list = alloca [1 x ptr]
  %thread = call i32 @__kmpc_target_init(ptr @environment, ptr %launch)
  %is_initial = icmp eq i32 %thread, -1
  br i1 %is_initial, label %user, label %exit
user:
  store ptr %data, ptr %list
  call void @__kmpc_parallel_60(ptr null, i32 0, i32 1, i32 7, i32 -1, ptr @reducing, ptr null, ptr %list, i64 1, i32 0)
  call void @__kmpc_target_deinit()
  ret void
exit:
  ret void
}

define ptx_kernel void @neg_no_reduction(ptr %launch, ptr %data) {
  %list = alloca [1 x ptr]
  %thread = call i32 @__kmpc_target_init(ptr @environment, ptr %launch)
  %is_initial = icmp eq i32 %thread, -1
  br i1 %is_initial, label %user, label %exit
user:
  store ptr %data, ptr %list
  call void @__kmpc_parallel_60(ptr null, i32 0, i32 1, i32 -1, i32 -1, ptr @plain, ptr null, ptr %list, i64 1, i32 0)
  call void @__kmpc_target_deinit()
  ret void
exit:
  ret void
}
define internal void @plain(ptr %thread, ptr %zero, ptr %captures) {
  ret void
}
