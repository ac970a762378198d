;--- callbacks
target triple = "nvptx64-nvidia-cuda"
!llvm.module.flags = !{!0}
!0 = !{i32 7, !"openmp-device", i32 51}
!llvm.ident = !{!1}
!1 = !{!"flang version 22"}

; `opt` refuses the malformed input, so fortran_array_reductions.f90 is the positive case.
; CHECK-LABEL: @neg_no_locations(
define void @neg_no_locations() {
  call void @external()
  ret void
}
