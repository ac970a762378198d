;--- loops
target triple = "nvptx64-nvidia-cuda"
!llvm.module.flags = !{!0}
!0 = !{i32 7, !"openmp-device", i32 51}

; CHECK-LABEL: @pos_cyclic(
; CHECK: [[END:%.*]] = load i32, ptr %upper
; CHECK-NEXT: call void @__devicertl_cyclic_for_init_4(ptr %last, ptr %lower, ptr %upper, ptr %stride)
; CHECK-NEXT: store i32 [[END]], ptr %upper
; CHECK: [[STRIDE:%.*]] = load i32, ptr %stride
; CHECK-NEXT: call i32 @llvm.uadd.sat.i32(i32 %current, i32 [[STRIDE]])
; CHECK: store i32 2147483647, ptr %lower
; CHECK: store i32 0, ptr %upper
define void @pos_cyclic(i1 %again) {
  %last = alloca i32
  %lower = alloca i32
  %upper = alloca i32
  %stride = alloca i32
  %variable = alloca i32
  call void @__kmpc_for_static_init_4(ptr null, i32 0, i32 33, ptr %last, ptr %lower, ptr %upper, ptr %stride, i32 1, i32 1)
  br label %chunk
chunk:
  %first = load i32, ptr %lower
  store i32 %first, ptr %variable
  %current = load i32, ptr %variable
  %next = add i32 %current, 1
  store i32 %next, ptr %variable
  %old_lower = load i32, ptr %lower
  %lower_step = load i32, ptr %stride
  %new_lower = add i32 %old_lower, %lower_step
  store i32 %new_lower, ptr %lower
  %old_upper = load i32, ptr %upper
  %upper_step = load i32, ptr %stride
  %new_upper = add i32 %old_upper, %upper_step
  store i32 %new_upper, ptr %upper
  br i1 %again, label %chunk, label %exit
exit:
  call void @__kmpc_for_static_fini(ptr null, i32 0)
  ret void
}

define void @neg_chunk_of_four(i1 %again) {
  %last = alloca i32
  %lower = alloca i32
  %upper = alloca i32
  %stride = alloca i32
  %variable = alloca i32
  call void @__kmpc_for_static_init_4(ptr null, i32 0, i32 33, ptr %last, ptr %lower, ptr %upper, ptr %stride, i32 1, i32 4)
  br label %chunk
chunk:
  %first = load i32, ptr %lower
  store i32 %first, ptr %variable
  %current = load i32, ptr %variable
  %next = add i32 %current, 1
  store i32 %next, ptr %variable
  %old_lower = load i32, ptr %lower
  %lower_step = load i32, ptr %stride
  %new_lower = add i32 %old_lower, %lower_step
  store i32 %new_lower, ptr %lower
  %old_upper = load i32, ptr %upper
  %upper_step = load i32, ptr %stride
  %new_upper = add i32 %old_upper, %upper_step
  store i32 %new_upper, ptr %upper
  br i1 %again, label %chunk, label %exit
exit:
  call void @__kmpc_for_static_fini(ptr null, i32 0)
  ret void
}

define void @neg_doacross(i1 %again) {
  %last = alloca i32
  %lower = alloca i32
  %upper = alloca i32
  %stride = alloca i32
  %variable = alloca i32
  call void @__kmpc_doacross_init(ptr null, i32 0, i32 1, ptr null)
  call void @__kmpc_for_static_init_4(ptr null, i32 0, i32 33, ptr %last, ptr %lower, ptr %upper, ptr %stride, i32 1, i32 1)
  br label %chunk
chunk:
  %first = load i32, ptr %lower
  store i32 %first, ptr %variable
  %current = load i32, ptr %variable
  %next = add i32 %current, 1
  store i32 %next, ptr %variable
  %old_lower = load i32, ptr %lower
  %lower_step = load i32, ptr %stride
  %new_lower = add i32 %old_lower, %lower_step
  store i32 %new_lower, ptr %lower
  %old_upper = load i32, ptr %upper
  %upper_step = load i32, ptr %stride
  %new_upper = add i32 %old_upper, %upper_step
  store i32 %new_upper, ptr %upper
  br i1 %again, label %chunk, label %exit
exit:
  call void @__kmpc_for_static_fini(ptr null, i32 0)
  ret void
}

; REMARK: the loop does not advance both bounds by the stride
define void @neg_upper_not_advanced(i1 %again) {
  %last = alloca i32
  %lower = alloca i32
  %upper = alloca i32
  %stride = alloca i32
  %variable = alloca i32
  call void @__kmpc_for_static_init_4(ptr null, i32 0, i32 33, ptr %last, ptr %lower, ptr %upper, ptr %stride, i32 1, i32 1)
  br label %chunk
chunk:
  %first = load i32, ptr %lower
  store i32 %first, ptr %variable
  %current = load i32, ptr %variable
  %next = add i32 %current, 1
  store i32 %next, ptr %variable
  %old_lower = load i32, ptr %lower
  %lower_step = load i32, ptr %stride
  %new_lower = add i32 %old_lower, %lower_step
  store i32 %new_lower, ptr %lower
  %old_upper = load i32, ptr %upper
  %upper_step = load i32, ptr %stride
  %new_upper = add i32 %old_upper, %upper_step
  store i32 %new_upper, ptr %last
  br i1 %again, label %chunk, label %exit
exit:
  call void @__kmpc_for_static_fini(ptr null, i32 0)
  ret void
}

; REMARK: the loop has no single induction variable that steps by 1
define void @neg_step_of_two(i1 %again) {
  %last = alloca i32
  %lower = alloca i32
  %upper = alloca i32
  %stride = alloca i32
  %variable = alloca i32
  call void @__kmpc_for_static_init_4(ptr null, i32 0, i32 33, ptr %last, ptr %lower, ptr %upper, ptr %stride, i32 1, i32 1)
  br label %chunk
chunk:
  %first = load i32, ptr %lower
  store i32 %first, ptr %variable
  %current = load i32, ptr %variable
  %next = add i32 %current, 2
  store i32 %next, ptr %variable
  %old_lower = load i32, ptr %lower
  %lower_step = load i32, ptr %stride
  %new_lower = add i32 %old_lower, %lower_step
  store i32 %new_lower, ptr %lower
  %old_upper = load i32, ptr %upper
  %upper_step = load i32, ptr %stride
  %new_upper = add i32 %old_upper, %upper_step
  store i32 %new_upper, ptr %upper
  br i1 %again, label %chunk, label %exit
exit:
  call void @__kmpc_for_static_fini(ptr null, i32 0)
  ret void
}
