;--- pos_device
target triple = "nvptx64-nvidia-cuda"
!llvm.module.flags = !{!0}
!0 = !{i32 7, !"openmp-device", i32 51}

; CHECK: !{i32 1, !"devicertl ABI version: recompile {{.*}}", i32 {{[0-9]+}}}

;--- neg_host
target triple = "x86_64-pc-linux-gnu"

; CHECK-NOT: ABI version

;--- neg_recorded
target triple = "nvptx64-nvidia-cuda"
!llvm.module.flags = !{!0, !1}
!0 = !{i32 7, !"openmp-device", i32 51}
!1 = !{i32 1, !"devicertl ABI version: recompile objects that another version of devicertl built", i32 0}

; CHECK: ABI version{{.*}}, i32 0}
; CHECK-NOT: ABI version
