;--- queries
target triple = "nvptx64-nvidia-cuda"
!llvm.module.flags = !{!0}
!0 = !{i32 7, !"openmp-device", i32 51}

@precise = constant [17 x i8] c"__CUDA_PREC_SQRT\00"

; CHECK-LABEL: @pos_query(
; CHECK: ret i32 1
define i32 @pos_query() {
  call double @__nv_exp(double 0.0)
  %answer = call i32 @__nvvm_reflect(ptr @precise)
  ret i32 %answer
}

define i32 @neg_unknown_name(ptr %name) {
  %answer = call i32 @__nvvm_reflect(ptr %name)
  ret i32 %answer
}
