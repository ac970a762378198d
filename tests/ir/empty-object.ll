;--- cases
target triple = "nvptx64-nvidia-cuda"
!llvm.module.flags = !{!0}
!0 = !{i32 7, !"openmp-device", i32 51}

; CHECK: @_ZNSt8__detail11__synth3wayE = linkonce_odr hidden constant { i8 } zeroinitializer
@_ZNSt8__detail11__synth3wayE = external constant { i8 }
; CHECK: @_ZSt8neg_data = external global { i32 }
@_ZSt8neg_data = external global { i32 }
; CHECK: @neg_not_in_std = external global { i8 }
@neg_not_in_std = external global { i8 }
