;--- cxx
target triple = "nvptx64-nvidia-cuda"
!llvm.module.flags = !{!0}
!0 = !{i32 7, !"openmp-device", i32 51}

; CHECK-LABEL: @_Znwm(
; CHECK: [[FAILED:%.*]] = icmp eq ptr %block, null
; CHECK-NEXT: call void @__devicertl_check_allocation(i1 [[FAILED]], i64 %size)
define ptr @_Znwm(i64 %size) {
  %block = call ptr @malloc(i64 %size)
  ret ptr %block
}

define ptr @neg_plain_malloc(i64 %size) {
  %block = call ptr @malloc(i64 %size)
  ret ptr %block
}

;--- fortran
target triple = "nvptx64-nvidia-cuda"
!llvm.module.flags = !{!0}
!0 = !{i32 7, !"openmp-device", i32 51}

; CHECK: call void @__devicertl_check_allocation(
define ptr @pos_temporary() {
  %block = call ptr @malloc(i64 8)
  ret ptr %block
}
!llvm.ident = !{!1}
!1 = !{!"flang version 22"}
