;--- pos_simd
target triple = "nvptx64-nvidia-cuda"
!llvm.module.flags = !{!0}
!0 = !{i32 7, !"openmp-device", i32 51}
!1 = !{!"llvm.loop.vectorize.enable", i1 true}
!2 = !{!"llvm.loop.parallel_accesses", !3}
!3 = distinct !{}

; CHECK-NOT: llvm.loop.vectorize
; CHECK: llvm.loop.parallel_accesses
; CHECK-NOT: llvm.loop.vectorize
define void @pos_simd(ptr %row, ptr %result, i64 %n) {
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
  br i1 %is_done, label %exit, label %loop, !llvm.loop !30
exit:
  store double %total, ptr %result
  ret void
}
!30 = distinct !{!30, !1, !2}

;--- neg_disabled
target triple = "nvptx64-nvidia-cuda"
!llvm.module.flags = !{!0}
!0 = !{i32 7, !"openmp-device", i32 51}
!1 = !{!"llvm.loop.vectorize.enable", i1 false}
!2 = !{!"llvm.loop.parallel_accesses", !3}
!3 = distinct !{}

; CHECK: "llvm.loop.vectorize.enable", i1 false
define void @neg_disabled(ptr %row, ptr %result, i64 %n) {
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
  br i1 %is_done, label %exit, label %loop, !llvm.loop !31
exit:
  store double %total, ptr %result
  ret void
}
!31 = distinct !{!31, !1, !2}

;--- pos_host_region
target triple = "x86_64-pc-linux-gnu"
; CHECK-NOT: llvm.loop.vectorize
!1 = !{!"llvm.loop.vectorize.enable", i1 true}
!2 = !{!"llvm.loop.parallel_accesses", !3}
!3 = distinct !{}

define void @__omp_offloading_copy(ptr %row, ptr %result, i64 %n) {
entry:
  br label %loop
loop:
  %index = phi i64 [ 0, %entry ], [ %next, %loop ]
  %address = getelementptr inbounds double, ptr %row, i64 %index
  %term = load double, ptr %address
  %total = fadd double 1.0, %term
  %next = add nuw nsw i64 %index, 1
  %is_done = icmp uge i64 %next, %n
  br i1 %is_done, label %exit, label %loop, !llvm.loop !30
exit:
  store double %total, ptr %result
  ret void
}
!30 = distinct !{!30, !1, !2}

;--- neg_host_reduction
target triple = "x86_64-pc-linux-gnu"
; CHECK: llvm.loop.vectorize
!1 = !{!"llvm.loop.vectorize.enable", i1 true}
!2 = !{!"llvm.loop.parallel_accesses", !3}
!3 = distinct !{}

define void @__omp_offloading_sum(ptr %row, ptr %result, i64 %n) {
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
  br i1 %is_done, label %exit, label %loop, !llvm.loop !30
exit:
  store double %total, ptr %result
  ret void
}
!30 = distinct !{!30, !1, !2}

;--- neg_host_function
target triple = "x86_64-pc-linux-gnu"
; CHECK: llvm.loop.vectorize
!1 = !{!"llvm.loop.vectorize.enable", i1 true}
!2 = !{!"llvm.loop.parallel_accesses", !3}
!3 = distinct !{}

define void @neg_host(ptr %row, ptr %result, i64 %n) {
entry:
  br label %loop
loop:
  %index = phi i64 [ 0, %entry ], [ %next, %loop ]
  %address = getelementptr inbounds double, ptr %row, i64 %index
  %term = load double, ptr %address
  %total = fadd double 1.0, %term
  %next = add nuw nsw i64 %index, 1
  %is_done = icmp uge i64 %next, %n
  br i1 %is_done, label %exit, label %loop, !llvm.loop !30
exit:
  store double %total, ptr %result
  ret void
}
!30 = distinct !{!30, !1, !2}
