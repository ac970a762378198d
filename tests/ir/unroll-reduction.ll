;--- loops
target triple = "nvptx64-nvidia-cuda"
!llvm.module.flags = !{!0}
!0 = !{i32 7, !"openmp-device", i32 51}

; CHECK-LABEL: @pos_sum(
; CHECK: udiv i32 {{%.*}}, %step
; CHECK: add i32 %index, %step
; CHECK: br i1 {{%[0-9]+}}, label %loop, label %exit, !llvm.loop
; CHECK: !"llvm.loop.unroll.count", i32 4
define void @pos_sum(ptr %data, ptr %upper, ptr %stride, i32 %first, i32 %bound) {
  call void @__devicertl_grid_for_init_4(ptr null, ptr null, ptr %upper, ptr %stride, i32 4)
  %step = load i32, ptr %stride
  br label %loop
loop:
  %index = phi i32 [ %first, %0 ], [ %next, %loop ]
  %value = load i32, ptr %data
  %next = call i32 @llvm.uadd.sat.i32(i32 %index, i32 %step)
  %continues = icmp ule i32 %next, %bound
  br i1 %continues, label %loop, label %exit
exit:
  ret void
}

define void @neg_not_limited(ptr %data, ptr %upper, ptr %stride, i32 %first, i32 %bound) {
  call void @__devicertl_grid_for_init_4(ptr null, ptr null, ptr %upper, ptr %stride, i32 1)
  %step = load i32, ptr %stride
  br label %loop
loop:
  %index = phi i32 [ %first, %0 ], [ %next, %loop ]
  %value = load i32, ptr %data
  %next = call i32 @llvm.uadd.sat.i32(i32 %index, i32 %step)
  %continues = icmp ule i32 %next, %bound
  br i1 %continues, label %loop, label %exit
exit:
  ret void
}

; REMARK: the loop is not one block that steps by the stride
define void @neg_other_step(ptr %data, ptr %upper, ptr %stride, i32 %first, i32 %bound) {
  call void @__devicertl_grid_for_init_4(ptr null, ptr null, ptr %upper, ptr %stride, i32 4)
  %step = load i32, ptr %stride
  br label %loop
loop:
  %index = phi i32 [ %first, %0 ], [ %next, %loop ]
  %value = load i32, ptr %data
  %next = call i32 @llvm.uadd.sat.i32(i32 %index, i32 1)
  %continues = icmp ule i32 %next, %bound
  br i1 %continues, label %loop, label %exit
exit:
  ret void
}

; REMARK: the loop's exit does not depend on its induction variable alone
define void @neg_data_exit(ptr %data, ptr %upper, ptr %stride, i32 %first, i32 %bound) {
  call void @__devicertl_grid_for_init_4(ptr null, ptr null, ptr %upper, ptr %stride, i32 4)
  %step = load i32, ptr %stride
  br label %loop
loop:
  %index = phi i32 [ %first, %0 ], [ %next, %loop ]
  %value = load i32, ptr %data
  %next = call i32 @llvm.uadd.sat.i32(i32 %index, i32 %step)
  %continues = icmp ule i32 %next, %value
  br i1 %continues, label %loop, label %exit
exit:
  ret void
}

; REMARK: the loop writes to memory
define void @neg_writes(ptr %data, ptr %upper, ptr %stride, i32 %first, i32 %bound) {
  call void @__devicertl_grid_for_init_4(ptr null, ptr null, ptr %upper, ptr %stride, i32 4)
  %step = load i32, ptr %stride
  br label %loop
loop:
  %index = phi i32 [ %first, %0 ], [ %next, %loop ]
  %value = atomicrmw add ptr %data, i32 1 monotonic
  %next = call i32 @llvm.uadd.sat.i32(i32 %index, i32 %step)
  %continues = icmp ule i32 %next, %bound
  br i1 %continues, label %loop, label %exit
exit:
  ret void
}

; REMARK: the loop has no loads, or enough of them
define void @neg_no_loads(ptr %data, ptr %upper, ptr %stride, i32 %first, i32 %bound) {
  call void @__devicertl_grid_for_init_4(ptr null, ptr null, ptr %upper, ptr %stride, i32 4)
  %step = load i32, ptr %stride
  br label %loop
loop:
  %index = phi i32 [ %first, %0 ], [ %next, %loop ]
  %value = add i32 %index, 1
  %next = call i32 @llvm.uadd.sat.i32(i32 %index, i32 %step)
  %continues = icmp ule i32 %next, %bound
  br i1 %continues, label %loop, label %exit
exit:
  ret void
}
