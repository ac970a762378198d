;--- atomics
target triple = "nvptx64-nvidia-cuda"
!llvm.module.flags = !{!0}
!0 = !{i32 7, !"openmp-device", i32 51}

; CHECK-LABEL: @pos_atomics(
; CHECK-COUNT-4: call void asm sideeffect "", "~{memory}"()
define void @pos_atomics(ptr %flag) {
  %value = load atomic i32, ptr %flag monotonic, align 4
  store atomic i32 1, ptr %flag monotonic, align 4
  %old = atomicrmw add ptr %flag, i32 1 acquire
  fence release
  ret void
}

define void @neg_relaxed_update_and_plain_access(ptr %flag) {
  %old = atomicrmw add ptr %flag, i32 1 monotonic
  store i32 1, ptr %flag
  store atomic i32 1, ptr %flag unordered, align 4
  ret void
}

define void @neg_has_sync_point() {
  fence release
  call void asm sideeffect "", "~{memory}"()
  ret void
}
