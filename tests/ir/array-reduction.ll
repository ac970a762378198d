;--- reductions
target triple = "nvptx64-nvidia-cuda"
!llvm.module.flags = !{!0}
!0 = !{i32 7, !"openmp-device", i32 51}
!llvm.ident = !{!1}
!1 = !{!"flang version 22"}

; The record has 48 bytes for the descriptor and 24 for the data, rounded up to 16.
; CHECK: @environment = {{.*}} i32 80, i32 1024
; CHECK: @reduction_variables = {{.*}} [i64 0, i64 48, i64 24, i64 8]
@environment = constant { { i8, i8, i8, i32, i32, i32, i32, i32, i32 } } { { i8, i8, i8, i32, i32, i32, i32, i32, i32 } { i8 1, i8 1, i8 2, i32 1, i32 128, i32 0, i32 0, i32 8, i32 1024 } }

; CHECK-LABEL: @pos_array(
; CHECK: i64 80, ptr null, ptr @shuffle_array.array, ptr @shuffle_array, ptr @record.array,
define ptx_kernel void @pos_array(ptr %launch, ptr %data) {
  %thread = call i32 @__kmpc_target_init(ptr @environment, ptr %launch)
  %is_initial = icmp eq i32 %thread, -1
  br i1 %is_initial, label %user, label %exit
user:
  call i32 @__kmpc_nvptx_teams_reduce_nowait_v2(ptr null, ptr null, i32 1024, i64 8, ptr null, ptr @shuffle_array, ptr @shuffle_array, ptr @record, ptr @record, ptr @record, ptr @record)
  call void @__kmpc_target_deinit()
  ret void
exit:
  ret void
}
define internal void @shuffle_array(ptr %list, i16 %lane, i16 %control, i16 %action) {
  %remote = alloca [1 x ptr]
  %element = alloca { ptr, i64, i32, i8, i8, i8, i8, [1 x [3 x i64]] }
  %data = alloca [3 x double]
  store ptr %data, ptr %element
  store ptr %element, ptr %remote
  call void @combine(ptr %list, ptr %remote)
  ret void
}
define internal void @record(ptr %buffer, i32 %index, ptr %list) {
  ret void
}
define internal void @combine(ptr %into, ptr %from) {
  ret void
}

define void @neg_scalar() {
  call i32 @__kmpc_nvptx_parallel_reduce_nowait_v2(ptr null, i64 8, ptr null, ptr @shuffle_scalar, ptr null)
  ret void
}
define internal void @shuffle_scalar(ptr %list, i16 %lane, i16 %control, i16 %action) {
  %remote = alloca [1 x ptr]
  %element = alloca double
  store ptr %element, ptr %remote
  call void @combine(ptr %list, ptr %remote)
  ret void
}

; CHECK: call void @__devicertl_exchange_list(ptr @reduction_variables, i64 1, ptr @combine,
; CHECK: call void @__devicertl_access_record(ptr @reduction_variables, i64 1, ptr @combine, {{.*}}, i32 0)
