;--- locals
target triple = "nvptx64-nvidia-cuda"
!llvm.module.flags = !{!0}
!0 = !{i32 7, !"openmp-device", i32 51}
!llvm.ident = !{!1}
!1 = !{!"flang version 22"}

; CHECK-LABEL: @pos_constant_size(
; CHECK-NEXT: %local = alloca double, i64 3
define void @pos_constant_size() {
  br label %later
later:
  %local = alloca double, i64 3
  ret void
}

define void @neg_variable_size(i64 %count) {
  br label %later
later:
  %local = alloca double, i64 %count
  ret void
}

;--- clang
target triple = "nvptx64-nvidia-cuda"
!llvm.module.flags = !{!0}
!0 = !{i32 7, !"openmp-device", i32 51}

; CHECK-LABEL: @neg_not_fortran(
define void @neg_not_fortran() {
  br label %later
later:
  %local = alloca double
  ret void
}
