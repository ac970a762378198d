;--- functions
target triple = "nvptx64-nvidia-cuda"
!llvm.module.flags = !{!0}
!0 = !{i32 7, !"openmp-device", i32 51}
!llvm.ident = !{!1}
!1 = !{!"flang version 22"}

define void @region() {
  call void @__kmpc_for_static_loop_4u(ptr null, ptr @pos_from_one, ptr null, i32 9, i32 0, i32 0, i8 0)
  call void @__kmpc_for_static_loop_4u(ptr null, ptr @neg_negative_start, ptr null, i32 9, i32 0, i32 0, i8 0)
  call void @__kmpc_for_static_loop_4u(ptr null, ptr @neg_step, ptr null, i32 9, i32 0, i32 0, i8 0)
  ret void
}

; CHECK: %variable = add nsw i32 %offset, 1
define internal void @pos_from_one(i32 %index, ptr %captures) {
  %row = urem i32 %index, 7
  %offset = mul i32 %row, 1
  %variable = add i32 %offset, 1
  ret void
}

; REMARK-COUNT-2: the loop does not count up by 1
define internal void @neg_negative_start(i32 %index, ptr %captures) {
  %row = urem i32 %index, 7
  %offset = mul i32 %row, 1
  %variable = add i32 %offset, -5
  ret void
}
define internal void @neg_step(i32 %index, ptr %captures) {
  %row = urem i32 %index, 7
  %offset = mul i32 %row, -1
  %variable = add i32 %offset, 9
  ret void
}
