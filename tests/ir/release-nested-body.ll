;--- calls
target triple = "nvptx64-nvidia-cuda"
!llvm.module.flags = !{!0}
!0 = !{i32 7, !"openmp-device", i32 51}

; CHECK: call void @body() [[RELEASED:#[0-9]+]]
; CHECK: call void @body() [[KEPT:#[0-9]+]]
; CHECK: attributes [[RELEASED]] = { "devicertl-inline-when-linking" }
; CHECK: attributes [[KEPT]] = { noinline }
define void @pos_marked() {
  call void @body() noinline "devicertl-inline-when-linking"
  ret void
}

define void @neg_unmarked() {
  call void @body() noinline
  ret void
}
