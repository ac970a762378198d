;--- loops
target triple = "nvptx64-nvidia-cuda"
!llvm.module.flags = !{!0}
!0 = !{i32 7, !"openmp-device", i32 51}
!1 = !{!"llvm.loop.vectorize.enable", i1 true}
!2 = !{!"llvm.loop.parallel_accesses", !3}
!3 = distinct !{}

; CHECK-LABEL: @pos_row_sum(
; CHECK: call i1 @__devicertl_is_private(ptr %row)
; CHECK: call i1 @__devicertl_is_scattered(
; CHECK: call i64 @devicertl_shuffle_64(
; CHECK: call i64 @__devicertl_reduce_lanes_8u({{.*}}, ptr @combine_lanes)
; CHECK-LABEL: @combine_lanes(
; CHECK: fadd double
define void @pos_row_sum(ptr %row, ptr %result, i64 %n) {
entry:
  br label %loop
loop:
  %index = phi i64 [ 0, %entry ], [ %next, %loop ]
  %sum = phi double [ 0.0, %entry ], [ %total, %loop ]
  %address = getelementptr inbounds double, ptr %row, i64 %index
  %term = load double, ptr %address
  %total = fadd double %sum, %term
  %next = add nuw nsw i64 %index, 1
  %is_done = icmp uge i64 %next, %n
  br i1 %is_done, label %exit, label %loop, !llvm.loop !11
exit:
  store double %total, ptr %result
  ret void
}
!11 = distinct !{!11, !1, !2}

; REMARK: the loop has a safelen clause
define void @neg_safelen(ptr %row, ptr %result, i64 %n) {
entry:
  br label %loop
loop:
  %index = phi i64 [ 0, %entry ], [ %next, %loop ]
  %sum = phi double [ 0.0, %entry ], [ %total, %loop ]
  %address = getelementptr inbounds double, ptr %row, i64 %index
  %term = load double, ptr %address
  %total = fadd double %sum, %term
  %next = add nuw nsw i64 %index, 1
  %is_done = icmp uge i64 %next, %n
  br i1 %is_done, label %exit, label %loop, !llvm.loop !12
exit:
  store double %total, ptr %result
  ret void
}
!12 = distinct !{!12, !1}

; REMARK: the loop's trip count is not known
define void @neg_uncounted(ptr %row, ptr %result, i64 %n) {
entry:
  br label %loop
loop:
  %index = phi i64 [ 0, %entry ], [ %next, %loop ]
  %sum = phi double [ 0.0, %entry ], [ %total, %loop ]
  %address = getelementptr inbounds double, ptr %row, i64 %index
  %term = load double, ptr %address
  %total = fadd double %sum, %term
  %next = add nuw nsw i64 %index, 1
  %is_done = fcmp oeq double %term, 0.0
  br i1 %is_done, label %exit, label %loop, !llvm.loop !13
exit:
  store double %total, ptr %result
  ret void
}
!13 = distinct !{!13, !1, !2}

; REMARK: the loop is short
define void @neg_short(ptr %row, ptr %result, i64 %n) {
entry:
  br label %loop
loop:
  %index = phi i64 [ 0, %entry ], [ %next, %loop ]
  %sum = phi double [ 0.0, %entry ], [ %total, %loop ]
  %address = getelementptr inbounds double, ptr %row, i64 %index
  %term = load double, ptr %address
  %total = fadd double %sum, %term
  %next = add nuw nsw i64 %index, 1
  %is_done = icmp uge i64 %next, 8
  br i1 %is_done, label %exit, label %loop, !llvm.loop !14
exit:
  store double %total, ptr %result
  ret void
}
!14 = distinct !{!14, !1, !2}

; REMARK: the loop calls a function that may depend on its thread
define void @neg_call(ptr %row, ptr %result, i64 %n) {
entry:
  br label %loop
loop:
  %index = phi i64 [ 0, %entry ], [ %next, %loop ]
  %sum = phi double [ 0.0, %entry ], [ %total, %loop ]
  %address = getelementptr inbounds double, ptr %row, i64 %index
  %term = load double, ptr %address
  %total = fadd double %sum, %term
  call i32 @omp_get_thread_num()
  %next = add nuw nsw i64 %index, 1
  %is_done = icmp uge i64 %next, %n
  br i1 %is_done, label %exit, label %loop, !llvm.loop !15
exit:
  store double %total, ptr %result
  ret void
}
!15 = distinct !{!15, !1, !2}

; REMARK: the loop calls a function that may depend on its thread
define void @neg_register(ptr %row, ptr %result, i64 %n) {
entry:
  br label %loop
loop:
  %index = phi i64 [ 0, %entry ], [ %next, %loop ]
  %sum = phi double [ 0.0, %entry ], [ %total, %loop ]
  %address = getelementptr inbounds double, ptr %row, i64 %index
  %term = load double, ptr %address
  %total = fadd double %sum, %term
  call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %next = add nuw nsw i64 %index, 1
  %is_done = icmp uge i64 %next, %n
  br i1 %is_done, label %exit, label %loop, !llvm.loop !16
exit:
  store double %total, ptr %result
  ret void
}
!16 = distinct !{!16, !1, !2}

; REMARK: an iteration depends on an earlier one
define void @neg_recurrence(ptr %row, ptr %result, i64 %n) {
entry:
  br label %loop
loop:
  %index = phi i64 [ 0, %entry ], [ %next, %loop ]
  %sum = phi double [ 0.0, %entry ], [ %total, %loop ]
  %address = getelementptr inbounds double, ptr %row, i64 %index
  %term = load double, ptr %address
  %total = fsub double %term, %sum
  %next = add nuw nsw i64 %index, 1
  %is_done = icmp uge i64 %next, %n
  br i1 %is_done, label %exit, label %loop, !llvm.loop !17
exit:
  store double %total, ptr %result
  ret void
}
!17 = distinct !{!17, !1, !2}

; REMARK: an iteration depends on an earlier one
define void @neg_scan(ptr %row, ptr %result, i64 %n) {
entry:
  br label %loop
loop:
  %index = phi i64 [ 0, %entry ], [ %next, %loop ]
  %sum = phi double [ 0.0, %entry ], [ %total, %loop ]
  %address = getelementptr inbounds double, ptr %row, i64 %index
  %term = load double, ptr %address
  %total = fadd double %sum, %term
  store double %total, ptr %address
  %next = add nuw nsw i64 %index, 1
  %is_done = icmp uge i64 %next, %n
  br i1 %is_done, label %exit, label %loop, !llvm.loop !18
exit:
  store double %total, ptr %result
  ret void
}
!18 = distinct !{!18, !1, !2}

; REMARK: later code uses a value of the loop that is not a number
define void @neg_pointer_result(ptr %row, ptr %result, i64 %n) {
entry:
  br label %loop
loop:
  %index = phi i64 [ 0, %entry ], [ %next, %loop ]
  %sum = phi double [ 0.0, %entry ], [ %total, %loop ]
  %address = getelementptr inbounds double, ptr %row, i64 %index
  %term = load double, ptr %address
  %total = fadd double %sum, %term
  %next = add nuw nsw i64 %index, 1
  %is_done = icmp uge i64 %next, %n
  br i1 %is_done, label %exit, label %loop, !llvm.loop !19
exit:
  store double 0.0, ptr %address
  store double %total, ptr %result
  ret void
}
!19 = distinct !{!19, !1, !2}

; REMARK: the loop writes elements that other iterations access
define void @neg_shifted(ptr %row, ptr %result, i64 %n) {
entry:
  br label %loop
loop:
  %index = phi i64 [ 0, %entry ], [ %next, %loop ]
  %sum = phi double [ 0.0, %entry ], [ %total, %loop ]
  %address = getelementptr inbounds double, ptr %row, i64 %index
  %term = load double, ptr %address
  %total = fadd double %sum, %term
  %before = getelementptr double, ptr %address, i64 -1
  store double %term, ptr %before
  %next = add nuw nsw i64 %index, 1
  %is_done = icmp uge i64 %next, %n
  br i1 %is_done, label %exit, label %loop, !llvm.loop !20
exit:
  store double %total, ptr %result
  ret void
}
!20 = distinct !{!20, !1, !2}

; REMARK: the loop works on a private array
define void @neg_private(ptr %row, ptr %result, i64 %n) {
entry:
  %own = alloca [99 x double]
  br label %loop
loop:
  %index = phi i64 [ 0, %entry ], [ %next, %loop ]
  %sum = phi double [ 0.0, %entry ], [ %total, %loop ]
  %address = getelementptr inbounds double, ptr %row, i64 %index
  %term = load double, ptr %address
  %total = fadd double %sum, %term
  %cell = getelementptr double, ptr %own, i64 %index
  store double %term, ptr %cell
  %next = add nuw nsw i64 %index, 1
  %is_done = icmp uge i64 %next, %n
  br i1 %is_done, label %exit, label %loop, !llvm.loop !21
exit:
  store double %total, ptr %result
  ret void
}
!21 = distinct !{!21, !1, !2}

; REMARK: the loop loads a pointer
define void @neg_indirect(ptr %row, ptr %result, i64 %n) {
entry:
  br label %loop
loop:
  %index = phi i64 [ 0, %entry ], [ %next, %loop ]
  %sum = phi double [ 0.0, %entry ], [ %total, %loop ]
  %address = getelementptr inbounds double, ptr %row, i64 %index
  %term = load double, ptr %address
  %total = fadd double %sum, %term
  load ptr, ptr %address
  %next = add nuw nsw i64 %index, 1
  %is_done = icmp uge i64 %next, %n
  br i1 %is_done, label %exit, label %loop, !llvm.loop !22
exit:
  store double %total, ptr %result
  ret void
}
!22 = distinct !{!22, !1, !2}

; REMARK: neighbouring iterations do not access neighbouring elements
define void @neg_column(ptr %row, ptr %result, i64 %n) {
entry:
  br label %loop
loop:
  %index = phi i64 [ 0, %entry ], [ %next, %loop ]
  %sum = phi double [ 0.0, %entry ], [ %total, %loop ]
  %address = getelementptr inbounds [100 x double], ptr %row, i64 %index
  %term = load double, ptr %address
  %total = fadd double %sum, %term
  %next = add nuw nsw i64 %index, 1
  %is_done = icmp uge i64 %next, %n
  br i1 %is_done, label %exit, label %loop, !llvm.loop !23
exit:
  store double %total, ptr %result
  ret void
}
!23 = distinct !{!23, !1, !2}

; REMARK: the loop may write a variable that each iteration should have to itself
define void @neg_globalized(ptr %row, ptr %result, i64 %n) {
entry:
  %own = call ptr @__kmpc_alloc_shared(i64 792)
  br label %loop
loop:
  %index = phi i64 [ 0, %entry ], [ %next, %loop ]
  %sum = phi double [ 0.0, %entry ], [ %total, %loop ]
  %address = getelementptr inbounds double, ptr %row, i64 %index
  %term = load double, ptr %address
  %total = fadd double %sum, %term
  %cell = getelementptr double, ptr %own, i64 %index
  store double %term, ptr %cell
  %next = add nuw nsw i64 %index, 1
  %is_done = icmp uge i64 %next, %n
  br i1 %is_done, label %exit, label %loop, !llvm.loop !90
exit:
  store double %total, ptr %result
  ret void
}
!90 = distinct !{!90, !1, !2}

; REMARK: the loop may write a variable that each iteration should have to itself
define void @neg_fixed_address(ptr %row, ptr %result, i64 %n) {
entry:
  br label %loop
loop:
  %index = phi i64 [ 0, %entry ], [ %next, %loop ]
  %sum = phi double [ 0.0, %entry ], [ %total, %loop ]
  %address = getelementptr inbounds double, ptr %row, i64 %index
  %term = load double, ptr %address
  %total = fadd double %sum, %term
  store double %term, ptr %result
  %next = add nuw nsw i64 %index, 1
  %is_done = icmp uge i64 %next, %n
  br i1 %is_done, label %exit, label %loop, !llvm.loop !91
exit:
  store double %total, ptr %result
  ret void
}
!91 = distinct !{!91, !1, !2}
