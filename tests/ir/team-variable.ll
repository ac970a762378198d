;--- variables
target triple = "nvptx64-nvidia-cuda"
!llvm.module.flags = !{!0}
!0 = !{i32 7, !"openmp-device", i32 51}
%configuration = type { i8, i8, i8, i32, i32, i32, i32, i32, i32 }

@spmd = constant { %configuration } { %configuration { i8 0, i8 0, i8 2, i32 1, i32 128, i32 0, i32 0, i32 4, i32 1024 } }
@generic = constant { %configuration } { %configuration { i8 0, i8 0, i8 1, i32 1, i32 128, i32 0, i32 0, i32 4, i32 1024 } }

; CHECK-LABEL: @pos_atomic(
; CHECK: [[OWN:%.*]] = select i1 {{%.*}}, ptr addrspacecast (ptr addrspace(3) @team_variable to ptr), ptr %variable
; CHECK: store i32 0, ptr [[OWN]]
; CHECK: store ptr addrspacecast (ptr addrspace(3) @team_variable to ptr), ptr %list.0
define void @pos_atomic() {
  %variable = alloca i32
  %list = alloca [1 x ptr]
  call i32 @__kmpc_target_init(ptr @spmd, ptr null)
  br label %user_code
user_code:
  store i32 0, ptr %variable
  %list.0 = getelementptr [1 x ptr], ptr %list, i64 0, i64 0
  store ptr %variable, ptr %list.0
  call void @__kmpc_parallel_60(ptr null, i32 0, i32 1, i32 -1, i32 -1, ptr @body_of_pos_atomic, ptr null, ptr %list, i64 1, i32 0)
  call void @__kmpc_target_deinit()
  ret void
}
define internal void @body_of_pos_atomic(ptr %thread, ptr %bound_thread, ptr %variable) {
  atomicrmw add ptr %variable, i32 1 monotonic
  ret void
}

; CHECK-LABEL: @pos_large_with_barrier(
; CHECK: [[BLOCK:%.*]] = call ptr @__devicertl_alloc_team(i64 8000)
; CHECK: store ptr [[BLOCK]], ptr %list.0
; CHECK: call void @__devicertl_free_team(ptr [[BLOCK]])
; CHECK-NEXT: call void @__kmpc_target_deinit()
define void @pos_large_with_barrier() {
  %variable = alloca [2000 x i32]
  %list = alloca [1 x ptr]
  call i32 @__kmpc_target_init(ptr @spmd, ptr null)
  br label %user_code
user_code:
  store i32 0, ptr %variable
  %list.0 = getelementptr [1 x ptr], ptr %list, i64 0, i64 0
  store ptr %variable, ptr %list.0
  call void @__kmpc_parallel_60(ptr null, i32 0, i32 1, i32 -1, i32 -1, ptr @body_of_pos_large_with_barrier, ptr null, ptr %list, i64 1, i32 0)
  call void @__kmpc_target_deinit()
  ret void
}
define internal void @body_of_pos_large_with_barrier(ptr %thread, ptr %bound_thread, ptr %variable) {
  store i32 1, ptr %variable
  call void @__kmpc_barrier(ptr null, i32 0)
  ret void
}

define void @neg_generic() {
  %variable = alloca i32
  %list = alloca [1 x ptr]
  call i32 @__kmpc_target_init(ptr @generic, ptr null)
  br label %user_code
user_code:
  store i32 0, ptr %variable
  %list.0 = getelementptr [1 x ptr], ptr %list, i64 0, i64 0
  store ptr %variable, ptr %list.0
  call void @__kmpc_parallel_60(ptr null, i32 0, i32 1, i32 -1, i32 -1, ptr @body_of_neg_generic, ptr null, ptr %list, i64 1, i32 0)
  call void @__kmpc_target_deinit()
  ret void
}
define internal void @body_of_neg_generic(ptr %thread, ptr %bound_thread, ptr %variable) {
  atomicrmw add ptr %variable, i32 1 monotonic
  ret void
}

define void @neg_read_only() {
  %variable = alloca i32
  %list = alloca [1 x ptr]
  call i32 @__kmpc_target_init(ptr @spmd, ptr null)
  br label %user_code
user_code:
  store i32 0, ptr %variable
  %list.0 = getelementptr [1 x ptr], ptr %list, i64 0, i64 0
  store ptr %variable, ptr %list.0
  call void @__kmpc_parallel_60(ptr null, i32 0, i32 1, i32 -1, i32 -1, ptr @body_of_neg_read_only, ptr null, ptr %list, i64 1, i32 0)
  call void @__kmpc_target_deinit()
  ret void
}
define internal void @body_of_neg_read_only(ptr %thread, ptr %bound_thread, ptr %variable) {
  load i32, ptr %variable
  call void @__kmpc_barrier(ptr null, i32 0)
  ret void
}

define void @neg_unsynchronized() {
  %variable = alloca i32
  %list = alloca [1 x ptr]
  call i32 @__kmpc_target_init(ptr @spmd, ptr null)
  br label %user_code
user_code:
  store i32 0, ptr %variable
  %list.0 = getelementptr [1 x ptr], ptr %list, i64 0, i64 0
  store ptr %variable, ptr %list.0
  call void @__kmpc_parallel_60(ptr null, i32 0, i32 1, i32 -1, i32 -1, ptr @body_of_neg_unsynchronized, ptr null, ptr %list, i64 1, i32 0)
  call void @__kmpc_target_deinit()
  ret void
}
define internal void @body_of_neg_unsynchronized(ptr %thread, ptr %bound_thread, ptr %variable) {
  store i32 1, ptr %variable
  ret void
}

define void @neg_only_reduced() {
  %variable = alloca i32
  %list = alloca [1 x ptr]
  call i32 @__kmpc_target_init(ptr @spmd, ptr null)
  br label %user_code
user_code:
  store i32 0, ptr %variable
  %list.0 = getelementptr [1 x ptr], ptr %list, i64 0, i64 0
  store ptr %variable, ptr %list.0
  call void @__kmpc_parallel_60(ptr null, i32 0, i32 1, i32 -1, i32 -1, ptr @body_of_neg_only_reduced, ptr null, ptr %list, i64 1, i32 0)
  call void @__kmpc_target_deinit()
  ret void
}
define internal void @body_of_neg_only_reduced(ptr %thread, ptr %bound_thread, ptr %variable) {
  call void @__kmpc_barrier(ptr null, i32 0)
  %status = call i32 @__kmpc_nvptx_parallel_reduce_nowait_v2(ptr null, i64 4, ptr null, ptr null, ptr null)
  %holds_result = icmp eq i32 %status, 1
  br i1 %holds_result, label %combine, label %exit
combine:
  store i32 1, ptr %variable
  br label %exit
exit:
  ret void
}

;--- pos_used_before_init
target triple = "nvptx64-nvidia-cuda"
!llvm.module.flags = !{!0}
!0 = !{i32 7, !"openmp-device", i32 51}
%configuration = type { i8, i8, i8, i32, i32, i32, i32, i32, i32 }

; REMARK: error: {{.*}}declare the variable inside the teams construct
@spmd = constant { %configuration } { %configuration { i8 0, i8 0, i8 2, i32 1, i32 128, i32 0, i32 0, i32 4, i32 1024 } }
define void @pos_used_before_init() {
  %variable = alloca [2000 x i32]
  %list = alloca [1 x ptr]
  store i32 0, ptr %variable
  call i32 @__kmpc_target_init(ptr @spmd, ptr null)
  br label %user_code
user_code:
  store i32 0, ptr %variable
  %list.0 = getelementptr [1 x ptr], ptr %list, i64 0, i64 0
  store ptr %variable, ptr %list.0
  call void @__kmpc_parallel_60(ptr null, i32 0, i32 1, i32 -1, i32 -1, ptr @body_of_pos_used_before_init, ptr null, ptr %list, i64 1, i32 0)
  call void @__kmpc_target_deinit()
  ret void
}
define internal void @body_of_pos_used_before_init(ptr %thread, ptr %bound_thread, ptr %variable) {
  atomicrmw add ptr %variable, i32 1 monotonic
  ret void
}
