;--- pos_gfx11
target triple = "amdgcn-amd-amdhsa"
!llvm.module.flags = !{!0}
!0 = !{i32 7, !"openmp-device", i32 51}

; REMARK: error: {{.*}}-mwavefrontsize64 is not supported on gfx1100
define void @pos_gfx11() "target-cpu"="gfx1100" "target-features"="+dpp,+wavefrontsize64" {
  ret void
}

;--- neg_gfx9
target triple = "amdgcn-amd-amdhsa"
!llvm.module.flags = !{!0}
!0 = !{i32 7, !"openmp-device", i32 51}

; CHECK: @neg_gfx9
define void @neg_gfx9() "target-cpu"="gfx90a" "target-features"="+wavefrontsize64" {
  ret void
}

;--- neg_default
target triple = "amdgcn-amd-amdhsa"
!llvm.module.flags = !{!0}
!0 = !{i32 7, !"openmp-device", i32 51}

; CHECK: @neg_default
define void @neg_default() "target-cpu"="gfx1100" "target-features"="+wavefrontsize32" {
  ret void
}
