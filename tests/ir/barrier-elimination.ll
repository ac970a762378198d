;--- kernels
target triple = "nvptx64-nvidia-cuda"
!llvm.module.flags = !{!0}
!0 = !{i32 7, !"openmp-device", i32 51}

; CHECK-LABEL: @pos_first_repeated_and_last(
; CHECK-NEXT: store i32 1,
; CHECK-NEXT: call void @llvm.nvvm.barrier
; CHECK-NEXT: store i32 2,
; CHECK-NEXT: ret void
define ptx_kernel void @pos_first_repeated_and_last(ptr %data) {
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  store i32 1, ptr %data
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  store i32 2, ptr %data
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  ret void
}

define ptx_kernel void @neg_loop(ptr %data) {
  br label %loop
loop:
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  store i32 1, ptr %data
  br label %loop
}

define ptx_kernel void @neg_unknown_opcode_and_call(ptr %list) {
  %argument = va_arg ptr %list, i32
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  call void @external()
  ret void
}

define ptx_kernel void @neg_unaligned() {
  call void @llvm.nvvm.barrier.cta.sync.all(i32 0)
  ret void
}

define void @neg_not_a_kernel() {
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  ret void
}

define ptx_kernel void @neg_not_linked() {
  call i32 @__kmpc_target_init(ptr null, ptr null)
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  ret void
}
