;--- updates
target triple = "nvptx64-nvidia-cuda"
!llvm.module.flags = !{!0}
!0 = !{i32 7, !"openmp-device", i32 51}

; CHECK-LABEL: @pos_sum(
; CHECK: call i1 @__devicertl_is_private(ptr %sum)
; CHECK: atomicrmw fadd ptr %sum, double %term
; CHECK: call i64 @__devicertl_reduce_lanes_8u(
; CHECK: atomicrmw fadd ptr %sum, double %{{[0-9]+}}
define ptx_kernel void @pos_sum(ptr %sum, double %term) {
  call void @__devicertl_enter_block_region()
  atomicrmw fadd ptr %sum, double %term monotonic
  ret void
}

; REMARK: the old value is used
define ptx_kernel void @neg_captured(ptr %sum, double %term) {
  call void @__devicertl_enter_block_region()
  %old = atomicrmw fadd ptr %sum, double %term monotonic
  store double %old, ptr null
  ret void
}

; REMARK: the update orders other accesses
define ptx_kernel void @neg_ordered(ptr %sum, double %term) {
  call void @__devicertl_enter_block_region()
  atomicrmw fadd ptr %sum, double %term seq_cst
  ret void
}

define ptx_kernel void @neg_own_element(ptr %sum, double %term) {
  call void @__devicertl_enter_block_region()
  %index = call i32 @external()
  %own = getelementptr double, ptr %sum, i32 %index
  atomicrmw fadd ptr %own, double %term monotonic
  ret void
}

define void @neg_sequential(ptr %sum, double %term) {
  atomicrmw fadd ptr %sum, double %term monotonic
  ret void
}
