;--- kernels
target triple = "nvptx64-nvidia-cuda"
!llvm.module.flags = !{!0}
!0 = !{i32 7, !"openmp-device", i32 51}

; CHECK: @pos_sum_devicertl_record = global [5 x i64] [i64 0, i64 0, i64 2, i64 0, i64 0]
@pos_sum_devicertl_record = global [5 x i64] zeroinitializer
@neg_read_before_devicertl_record = global [5 x i64] zeroinitializer
@neg_escapes_devicertl_record = global [5 x i64] zeroinitializer
@neg_atomic_devicertl_record = global [5 x i64] zeroinitializer

define ptx_kernel void @pos_sum(ptr %environment, ptr %original, ptr %other) {
  load i32, ptr %other
  %status = call i32 @__kmpc_nvptx_teams_reduce_nowait_v2(ptr null, ptr null, i32 1024, i64 4, ptr null, ptr null, ptr null, ptr null, ptr null, ptr null, ptr null)
  %holds_result = icmp eq i32 %status, 1
  br i1 %holds_result, label %combine, label %exit
combine:
  %old = load i32, ptr %original
  %new = add i32 %old, 1
  store i32 %new, ptr %original
  br label %exit
exit:
  ret void
}

; REMARK: the kernel has other uses of each original variable
define ptx_kernel void @neg_read_before(ptr %environment, ptr %original, ptr %other) {
  load i32, ptr %original
  %status = call i32 @__kmpc_nvptx_teams_reduce_nowait_v2(ptr null, ptr null, i32 1024, i64 4, ptr null, ptr null, ptr null, ptr null, ptr null, ptr null, ptr null)
  %holds_result = icmp eq i32 %status, 1
  br i1 %holds_result, label %combine, label %exit
combine:
  %old = load i32, ptr %original
  %new = add i32 %old, 1
  store i32 %new, ptr %original
  br label %exit
exit:
  ret void
}

; REMARK: the kernel has other uses of each original variable
define ptx_kernel void @neg_escapes(ptr %environment, ptr %original, ptr %other) {
  %status = call i32 @__kmpc_nvptx_teams_reduce_nowait_v2(ptr null, ptr null, i32 1024, i64 4, ptr null, ptr null, ptr null, ptr null, ptr null, ptr null, ptr null)
  %holds_result = icmp eq i32 %status, 1
  br i1 %holds_result, label %combine, label %exit
combine:
  store ptr %original, ptr null
  br label %exit
exit:
  ret void
}

; REMARK: the kernel has other uses of each original variable
define ptx_kernel void @neg_atomic(ptr %environment, ptr %original, ptr %other) {
  %status = call i32 @__kmpc_nvptx_teams_reduce_nowait_v2(ptr null, ptr null, i32 1024, i64 4, ptr null, ptr null, ptr null, ptr null, ptr null, ptr null, ptr null)
  %holds_result = icmp eq i32 %status, 1
  br i1 %holds_result, label %combine, label %exit
combine:
  atomicrmw add ptr %original, i32 1 monotonic
  br label %exit
exit:
  ret void
}
