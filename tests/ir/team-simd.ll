;--- kernels
target triple = "nvptx64-nvidia-cuda"
!llvm.module.flags = !{!0}
!0 = !{i32 7, !"openmp-device", i32 51}
!1 = !{!"llvm.loop.vectorize.enable", i1 true}
!2 = !{!"llvm.loop.parallel_accesses", !3}
!3 = distinct !{}
%configuration = type { i8, i8, i8, i32, i32, i32, i32, i32, i32 }

; CHECK: @widened = {{.*}}i8 3, i32 1, i32 32,
; CHECK: @unchanged = {{.*}}i8 1, i32 1, i32 128,
@widened = constant { %configuration } { %configuration { i8 0, i8 0, i8 1, i32 1, i32 128, i32 0, i32 0, i32 0, i32 0 } }
@unchanged = constant { %configuration } { %configuration { i8 0, i8 0, i8 1, i32 1, i32 128, i32 0, i32 0, i32 0, i32 0 } }

; CHECK-LABEL: @pos_row_sum(
; CHECK: [[IS_FIRST:%.*]] = icmp eq i32 {{.*}}, 0
; CHECK: call void @__kmpc_syncwarp(
; CHECK-NEXT: br i1 [[IS_FIRST]],
; CHECK: store double {{.*}}, ptr %result
; CHECK: call void @__kmpc_syncwarp(
; CHECK: call i64 @__devicertl_reduce_lanes_8u(
define ptx_kernel void @pos_row_sum(ptr %row, ptr %result, i64 %n) {
entry:
  call i32 @__kmpc_target_init(ptr @widened, ptr null)
  br label %loop
loop:
  %index = phi i64 [ 0, %entry ], [ %next, %loop ]
  %sum = phi double [ 0.0, %entry ], [ %total, %loop ]
  %address = getelementptr inbounds double, ptr %row, i64 %index
  %term = load double, ptr %address
  %total = fadd double %sum, %term
  %next = add nuw nsw i64 %index, 1
  %is_done = icmp uge i64 %next, %n
  br i1 %is_done, label %exit, label %loop, !llvm.loop !24
exit:
  store double %total, ptr %result
  ret void
}
!24 = distinct !{!24, !1, !2}

; REMARK: the team's other code has a parallel region, a call or an atomic
define ptx_kernel void @neg_call(ptr %row, ptr %result, i64 %n) {
entry:
  call i32 @__kmpc_target_init(ptr @unchanged, ptr null)
  br label %loop
loop:
  %index = phi i64 [ 0, %entry ], [ %next, %loop ]
  %sum = phi double [ 0.0, %entry ], [ %total, %loop ]
  %address = getelementptr inbounds double, ptr %row, i64 %index
  %term = load double, ptr %address
  %total = fadd double %sum, %term
  %next = add nuw nsw i64 %index, 1
  %is_done = icmp uge i64 %next, %n
  br i1 %is_done, label %exit, label %loop, !llvm.loop !25
exit:
  call void @external()
  store double %total, ptr %result
  ret void
}
!25 = distinct !{!25, !1, !2}

; REMARK: the team's other code has a parallel region, a call or an atomic
define ptx_kernel void @neg_atomic(ptr %row, ptr %result, i64 %n) {
entry:
  call i32 @__kmpc_target_init(ptr @unchanged, ptr null)
  br label %loop
loop:
  %index = phi i64 [ 0, %entry ], [ %next, %loop ]
  %sum = phi double [ 0.0, %entry ], [ %total, %loop ]
  %address = getelementptr inbounds double, ptr %row, i64 %index
  %term = load double, ptr %address
  %total = fadd double %sum, %term
  %next = add nuw nsw i64 %index, 1
  %is_done = icmp uge i64 %next, %n
  br i1 %is_done, label %exit, label %loop, !llvm.loop !26
exit:
  atomicrmw add ptr %result, i32 1 monotonic
  store double %total, ptr %result
  ret void
}
!26 = distinct !{!26, !1, !2}

; REMARK: the kernel uses the thread's number
define ptx_kernel void @neg_thread(ptr %row, ptr %result, i64 %n) {
entry:
  call i32 @__kmpc_target_init(ptr @unchanged, ptr null)
  br label %loop
loop:
  %index = phi i64 [ 0, %entry ], [ %next, %loop ]
  %sum = phi double [ 0.0, %entry ], [ %total, %loop ]
  %address = getelementptr inbounds double, ptr %row, i64 %index
  %term = load double, ptr %address
  %total = fadd double %sum, %term
  %next = add nuw nsw i64 %index, 1
  %is_done = icmp uge i64 %next, %n
  br i1 %is_done, label %exit, label %loop, !llvm.loop !27
exit:
  %thread = call i32 @__kmpc_get_hardware_thread_id_in_block()
  store i32 %thread, ptr %row
  store double %total, ptr %result
  ret void
}
!27 = distinct !{!27, !1, !2}

; REMARK: the address of a local is stored
define ptx_kernel void @neg_escape(ptr %row, ptr %result, i64 %n) {
entry:
  %own = alloca double
  call i32 @__kmpc_target_init(ptr @unchanged, ptr null)
  br label %loop
loop:
  %index = phi i64 [ 0, %entry ], [ %next, %loop ]
  %sum = phi double [ 0.0, %entry ], [ %total, %loop ]
  %address = getelementptr inbounds double, ptr %row, i64 %index
  %term = load double, ptr %address
  %total = fadd double %sum, %term
  %next = add nuw nsw i64 %index, 1
  %is_done = icmp uge i64 %next, %n
  br i1 %is_done, label %exit, label %loop, !llvm.loop !28
exit:
  store ptr %own, ptr %row
  store double %total, ptr %result
  ret void
}
!28 = distinct !{!28, !1, !2}

; REMARK: the loop writes to a private array
define ptx_kernel void @neg_private(ptr %row, ptr %result, i64 %n) {
entry:
  %own = alloca [99 x double]
  call i32 @__kmpc_target_init(ptr @unchanged, ptr null)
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
  br i1 %is_done, label %exit, label %loop, !llvm.loop !29
exit:
  store double %total, ptr %result
  ret void
}
!29 = distinct !{!29, !1, !2}
