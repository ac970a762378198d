;--- fences
target triple = "amdgcn-amd-amdhsa"
!llvm.module.flags = !{!0}
!0 = !{i32 7, !"openmp-device", i32 51}

; CHECK-LABEL: @pos_acquire(
; CHECK-NEXT: fence
; CHECK-NEXT: call void asm sideeffect "", "~{memory}"()
define void @pos_acquire() {
  fence syncscope("agent") acquire
  ret void
}

define void @neg_release_or_wavefront() {
  fence syncscope("agent") release
  fence syncscope("wavefront") acquire
  ret void
}

define void @neg_after_aligned_barrier() {
  call void @llvm.amdgcn.s.barrier() "llvm.assume"="ompx_aligned_barrier"
  fence syncscope("workgroup") acquire
  ret void
}

define void @neg_has_sync_point() {
  fence syncscope("agent") acquire
  call void asm sideeffect "", "~{memory}"()
  ret void
}
