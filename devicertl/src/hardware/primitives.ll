; The part of primitives.rs that both targets share. TEAM and DEVICE stand for their scope names,
; and ASSUMPTIONS for abi::SYNC_POINT_ASSUMPTIONS.

@devicertl_dynamic_shared = external addrspace(3) global [0 x i8], align 16

declare void @llvm.sideeffect()
declare ptr @llvm.ptrmask.p0.i64(ptr, i64)

define ptr @primitive_opaque_pointer(ptr %pointer) section "devicertl.verbatim" {
  %same = call ptr @llvm.ptrmask.p0.i64(ptr %pointer, i64 -1)
  ret ptr %same
}

define void @primitive_team_release() {
  fence syncscope("TEAM") release
  ret void
}

define void @primitive_team_acquire() {
  fence syncscope("TEAM") acquire
  ret void
}

define void @primitive_team_fence() {
  fence syncscope("TEAM") acq_rel
  ret void
}

define void @primitive_flush() {
  fence syncscope("DEVICE") seq_cst
  ret void
}

define i32 @primitive_load_unordered(ptr %word) {
  %value = load atomic i32, ptr %word syncscope("TEAM") unordered, align 4
  ret i32 %value
}

define void @primitive_store_unordered(ptr %word, i32 %value) {
  store atomic i32 %value, ptr %word syncscope("TEAM") unordered, align 4
  ret void
}

define ptr @primitive_load_unordered_pointer(ptr %word) {
  %value = load atomic ptr, ptr %word syncscope("TEAM") unordered, align 8
  ret ptr %value
}

define void @primitive_store_unordered_pointer(ptr %word, ptr %value) {
  store atomic ptr %value, ptr %word syncscope("TEAM") unordered, align 8
  ret void
}

define void @primitive_sync_point() {
  call void asm sideeffect "", "~{memory}"() "llvm.assume"="ASSUMPTIONS"
  ret void
}

define i32 @primitive_freeze(i32 %value) {
  %fixed = freeze i32 %value
  ret i32 %fixed
}

define void @primitive_side_effect() {
  call void @llvm.sideeffect()
  ret void
}

define ptr @primitive_dynamic_shared() {
  ret ptr addrspacecast (ptr addrspace(3) @devicertl_dynamic_shared to ptr)
}
