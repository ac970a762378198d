;--- statement
target triple = "nvptx64-nvidia-cuda"
!llvm.module.flags = !{!0}
!0 = !{i32 7, !"openmp-device", i32 51}
!llvm.ident = !{!1}
!1 = !{!"flang version 22"}

; REMARK: error: {{.*}}in Fortran, the read statement is not available in device code
define fp128 @pos_statement(fp128 %x) {
  call void @_FortranAioBeginExternalListInput()
  ret fp128 %x
}

;--- intrinsic
target triple = "nvptx64-nvidia-cuda"
!llvm.module.flags = !{!0}
!0 = !{i32 7, !"openmp-device", i32 51}
!llvm.ident = !{!1}
!1 = !{!"flang version 22"}

; REMARK: error: {{.*}}the Fortran intrinsic that flang calls GetCwd is not
define fp128 @pos_intrinsic(fp128 %x) {
  call void @_FortranAGetCwd()
  ret fp128 %x
}

;--- arithmetic
target triple = "nvptx64-nvidia-cuda"
!llvm.module.flags = !{!0}
!0 = !{i32 7, !"openmp-device", i32 51}
!llvm.ident = !{!1}
!1 = !{!"flang version 22"}

; REMARK: error: {{.*}}arithmetic on real(10), real(16) or __float128 is not
define fp128 @pos_arithmetic(fp128 %x) {
  %sum = fadd fp128 %x, %x
  ret fp128 %x
}

;--- present
target triple = "nvptx64-nvidia-cuda"
!llvm.module.flags = !{!0}
!0 = !{i32 7, !"openmp-device", i32 51}
!llvm.ident = !{!1}
!1 = !{!"flang version 22"}

; CHECK-LABEL: @neg_copy(
define void @neg_copy(ptr %address) {
  %x = load fp128, ptr %address
  call void @external()
  ret void
}
