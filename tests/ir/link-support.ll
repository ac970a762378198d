;--- imports
target triple = "nvptx64-nvidia-cuda"
!llvm.module.flags = !{!0}
!0 = !{i32 7, !"openmp-device", i32 51}

; CHECK-LABEL: @pos_imports(
; CHECK: call i32 @__devicertl_support_strcmp(
; CHECK: call [2 x float] @__devicertl_support_cexpf.adapter(
define void @pos_imports(ptr %text, [2 x float] %z) {
  call i32 @strcmp(ptr %text, ptr %text)
  call [2 x float] @cexpf([2 x float] %z)
  ret void
}

define void @neg_other_signature_or_name(ptr %data) {
  call void @y1(ptr %data)
  call void @external()
  ret void
}
; CHECK-DAG: define internal [2 x float] @__devicertl_support_cexpf.adapter(
; CHECK-DAG: define internal {{.*}}i32 @__devicertl_support_strcmp(
; CHECK-DAG: declare {{.*}}float @__nv_expf(
