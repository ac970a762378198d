;--- pos_kernel
target triple = "nvptx64-nvidia-cuda"
!llvm.module.flags = !{!0, !1}
!0 = !{i32 7, !"openmp-device", i32 51}
!1 = !{i32 1, !"devicertl-link-runtime", i32 1}

; CHECK: @llvm.embedded.module = private constant
define ptx_kernel void @pos_kernel() {
  ret void
}

;--- neg_no_kernel
target triple = "nvptx64-nvidia-cuda"
!llvm.module.flags = !{!0, !1}
!0 = !{i32 7, !"openmp-device", i32 51}
!1 = !{i32 1, !"devicertl-link-runtime", i32 1}

; CHECK-NOT: llvm.embedded.module
define void @neg_no_kernel() {
  ret void
}
