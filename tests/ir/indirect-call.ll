;--- calls
target triple = "nvptx64-nvidia-cuda"
!llvm.module.flags = !{!0}
!0 = !{i32 7, !"openmp-device", i32 51}

; CHECK-LABEL: @pos_pointer(
; CHECK-NEXT: [[TARGET:%.*]] = call ptr @__llvm_omp_indirect_call_lookup(ptr %pointer)
; CHECK-NEXT: call void [[TARGET]]()
define void @pos_pointer(ptr %pointer) {
  call void %pointer()
  ret void
}

define void @neg_translated(ptr %pointer) {
  %translated = call ptr @__llvm_omp_indirect_call_lookup(ptr %pointer)
  call void %translated()
  ret void
}

define void @neg_direct_constant_and_assembly() {
  call void @external()
  call void null()
  call void asm "", ""()
  ret void
}
