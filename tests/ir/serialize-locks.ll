;--- locks
target triple = "amdgcn-amd-amdhsa"
!llvm.module.flags = !{!0}
!0 = !{i32 7, !"openmp-device", i32 51}

; CHECK-LABEL: @pos_retry(
; CHECK: call i64 @llvm.amdgcn.ballot.i64(i1 true)
; CHECK: call void @pos_retry.retry(ptr %lock, ptr %counter)
; CHECK: call void @llvm.amdgcn.wave.barrier()
define void @pos_retry(ptr %lock, ptr %counter) {
  br label %retry
retry:
  %status = call i32 @omp_test_lock(ptr %lock)
  %has_failed = icmp eq i32 %status, 0
  br i1 %has_failed, label %retry, label %held
held:
  store i32 1, ptr %counter
  call void @omp_unset_lock(ptr %lock)
  ret void
}

; CHECK-LABEL: @pos_wrappers_with_two_exits(
; CHECK: call i1 @pos_wrappers_with_two_exits.
; CHECK: phi i1
define i32 @pos_wrappers_with_two_exits(ptr %lock, i1 %is_first) {
  call void @neg_only_acquires(ptr %lock)
  br i1 %is_first, label %first, label %second
first:
  call void @omp_unset_lock(ptr %lock)
  ret i32 1
second:
  call void @omp_unset_lock(ptr %lock)
  ret i32 2
}

define void @neg_only_acquires(ptr %lock) {
  call void @omp_set_lock(ptr %lock)
  ret void
}

; REMARK: the lock is held across a barrier or another collective operation
define void @neg_barrier(ptr %lock) {
  call void @omp_set_lock(ptr %lock)
  call void @__kmpc_barrier(ptr null, i32 0)
  call void @omp_unset_lock(ptr %lock)
  ret void
}

; REMARK: the code around the lock has a collective operation or a stack allocation
define void @neg_alloca(ptr %lock, i32 %size) {
  call void @omp_set_lock(ptr %lock)
  %array = alloca i8, i32 %size, addrspace(5)
  call void @omp_unset_lock(ptr %lock)
  ret void
}

define void @neg_critical_of_clang(ptr %lock) {
  call i64 @__kmpc_warp_active_thread_mask()
  call void @__kmpc_critical(ptr null, i32 0, ptr %lock)
  call void @__kmpc_end_critical(ptr null, i32 0, ptr %lock)
  ret void
}

define void @neg_serialized(ptr %lock) "devicertl-serialized" {
  call void @omp_set_lock(ptr %lock)
  call void @omp_unset_lock(ptr %lock)
  ret void
}
