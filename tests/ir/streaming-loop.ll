;--- loops
target triple = "nvptx64-nvidia-cuda"
!llvm.module.flags = !{!0}
!0 = !{i32 7, !"openmp-device", i32 51}

; The flags are 32, and each thread is to have 2 iterations.
; CHECK: @pos_copy_devicertl_record = global [5 x i64] [i64 32, i64 8589934592,
; CHECK-LABEL: @pos_copy(
; CHECK: [[IS_SHARED:%.*]] = icmp ugt i32 %step, 1
; CHECK-NEXT: [[HAS_SECOND:%.*]] = and i1 %continues, [[IS_SHARED]]
; CHECK-NEXT: select i1 [[HAS_SECOND]], i32 %next, i32 %index
; CHECK: [[SECOND:%.*]] = load double
; CHECK: store double %value, ptr %target
; CHECK-NEXT: br i1 [[HAS_SECOND]]
; CHECK: store double [[SECOND]]
@pos_copy_devicertl_record = global [5 x i64] zeroinitializer
define ptx_kernel void @pos_copy(ptr %from, ptr %to, ptr %stride, i32 %first, i32 %bound) {
  call void @__devicertl_grid_for_init_4(ptr null, ptr null, ptr null, ptr %stride, i32 1)
  %step = load i32, ptr %stride
  br label %loop
loop:
  %index = phi i32 [ %first, %0 ], [ %next, %loop ]
  %source = getelementptr double, ptr %from, i32 %index
  %target = getelementptr double, ptr %to, i32 %index
  %value = load double, ptr %source
  store double %value, ptr %target
  %next = call i32 @llvm.uadd.sat.i32(i32 %index, i32 %step)
  %continues = icmp ule i32 %next, %bound
  br i1 %continues, label %loop, label %exit
exit:
  ret void
}

@neg_enough_bytes_devicertl_record = global [5 x i64] zeroinitializer
define ptx_kernel void @neg_enough_bytes(ptr %from, ptr %to, ptr %stride, i32 %first, i32 %bound) {
  call void @__devicertl_grid_for_init_4(ptr null, ptr null, ptr null, ptr %stride, i32 1)
  %step = load i32, ptr %stride
  br label %loop
loop:
  %index = phi i32 [ %first, %0 ], [ %next, %loop ]
  %source = getelementptr double, ptr %from, i32 %index
  %target = getelementptr double, ptr %to, i32 %index
  %value = load double, ptr %source
  %other = load double, ptr %target
  store double %value, ptr %target
  %next = call i32 @llvm.uadd.sat.i32(i32 %index, i32 %step)
  %continues = icmp ule i32 %next, %bound
  br i1 %continues, label %loop, label %exit
exit:
  ret void
}

; REMARK: two iterations may store to the same address
@neg_same_address_devicertl_record = global [5 x i64] zeroinitializer
define ptx_kernel void @neg_same_address(ptr %from, ptr %to, ptr %stride, i32 %first, i32 %bound) {
  call void @__devicertl_grid_for_init_4(ptr null, ptr null, ptr null, ptr %stride, i32 1)
  %step = load i32, ptr %stride
  br label %loop
loop:
  %index = phi i32 [ %first, %0 ], [ %next, %loop ]
  %source = getelementptr double, ptr %from, i32 %index
  %target = getelementptr double, ptr %to, i32 %index
  %value = load double, ptr %source
  store double %value, ptr %to
  %next = call i32 @llvm.uadd.sat.i32(i32 %index, i32 %step)
  %continues = icmp ule i32 %next, %bound
  br i1 %continues, label %loop, label %exit
exit:
  ret void
}

; REMARK: a load follows a store
@neg_store_first_devicertl_record = global [5 x i64] zeroinitializer
define ptx_kernel void @neg_store_first(ptr %from, ptr %to, ptr %stride, i32 %first, i32 %bound) {
  call void @__devicertl_grid_for_init_4(ptr null, ptr null, ptr null, ptr %stride, i32 1)
  %step = load i32, ptr %stride
  br label %loop
loop:
  %index = phi i32 [ %first, %0 ], [ %next, %loop ]
  %source = getelementptr double, ptr %from, i32 %index
  %target = getelementptr double, ptr %to, i32 %index
  store double 0.0, ptr %target
  %value = load double, ptr %source
  store double %value, ptr %target
  %next = call i32 @llvm.uadd.sat.i32(i32 %index, i32 %step)
  %continues = icmp ule i32 %next, %bound
  br i1 %continues, label %loop, label %exit
exit:
  ret void
}

; REMARK: the loop has a call, or an atomic or volatile access
@neg_volatile_devicertl_record = global [5 x i64] zeroinitializer
define ptx_kernel void @neg_volatile(ptr %from, ptr %to, ptr %stride, i32 %first, i32 %bound) {
  call void @__devicertl_grid_for_init_4(ptr null, ptr null, ptr null, ptr %stride, i32 1)
  %step = load i32, ptr %stride
  br label %loop
loop:
  %index = phi i32 [ %first, %0 ], [ %next, %loop ]
  %source = getelementptr double, ptr %from, i32 %index
  %target = getelementptr double, ptr %to, i32 %index
  %value = load volatile double, ptr %source
  store double %value, ptr %target
  %next = call i32 @llvm.uadd.sat.i32(i32 %index, i32 %step)
  %continues = icmp ule i32 %next, %bound
  br i1 %continues, label %loop, label %exit
exit:
  ret void
}

; REMARK: the loop carries a value besides its index
@neg_carried_devicertl_record = global [5 x i64] zeroinitializer
define ptx_kernel void @neg_carried(ptr %from, ptr %to, ptr %stride, i32 %first, i32 %bound) {
  call void @__devicertl_grid_for_init_4(ptr null, ptr null, ptr null, ptr %stride, i32 1)
  %step = load i32, ptr %stride
  br label %loop
loop:
  %index = phi i32 [ %first, %0 ], [ %next, %loop ]
  %previous = phi double [ 0.0, %0 ], [ %value, %loop ]
  %source = getelementptr double, ptr %from, i32 %index
  %target = getelementptr double, ptr %to, i32 %index
  %value = load double, ptr %source
  store double %value, ptr %target
  %next = call i32 @llvm.uadd.sat.i32(i32 %index, i32 %step)
  %continues = icmp ule i32 %next, %bound
  br i1 %continues, label %loop, label %exit
exit:
  ret void
}
