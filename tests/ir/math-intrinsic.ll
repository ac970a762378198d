;--- nvptx
target triple = "nvptx64-nvidia-cuda"
!llvm.module.flags = !{!0}
!0 = !{i32 7, !"openmp-device", i32 51}

; CHECK-LABEL: @pos_calls(
; CHECK: call float @__devicertl_support_sinf(float %single)
; CHECK: call double @__devicertl_support__FortranAFPow8i(double %x, i32 %n)
; CHECK: [[WIDE:%.*]] = call i64 @__devicertl_support_lround(double %x)
; CHECK-NEXT: trunc i64 [[WIDE]] to i32
; CHECK: call i128 @__devicertl_support___fixdfti(double %x)
define void @pos_calls(float %single, double %x, i32 %n) {
  call float @llvm.sin.f32(float %single)
  call double @llvm.powi.f64.i32(double %x, i32 %n)
  call i32 @llvm.lround.i32.f64(double %x)
  fptosi double %x to i128
  ret void
}

define void @neg_native(double %x) {
  call double @llvm.sqrt.f64(double %x)
  call double @llvm.powi.f64.i32(double %x, i32 3)
  fptosi double %x to i64
  ret void
}

;--- amdgcn
target datalayout = "p5:32:32-A5"
target triple = "amdgcn-amd-amdhsa"
!llvm.module.flags = !{!0}
!0 = !{i32 7, !"openmp-device", i32 51}

; CHECK-LABEL: @neg_single(
define void @neg_single(float %x) {
  call float @llvm.exp.f32(float %x)
  ret void
}
