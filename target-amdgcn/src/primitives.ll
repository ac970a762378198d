; AMD's part of `devicertl::primitives`, and what this target needs from other address spaces.

declare ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
declare void @llvm.amdgcn.s.barrier()
declare void @llvm.amdgcn.wave.barrier()

define void @primitive_escape(ptr %pointer) {
  call void asm sideeffect "", "v"(ptr %pointer)
  ret void
}

define void @primitive_mock_barrier() {
  call void @llvm.amdgcn.wave.barrier() "llvm.assume"="ompx_aligned_barrier"
  ret void
}

; The host finds only dynamic symbols, but a variable that is exported in the IR stays in every
; program. So it is local there, and the code that uses it exports it.
define void @primitive_request_rpc_server() {
  call void asm sideeffect ".globl __llvm_rpc_client\0A.protected __llvm_rpc_client", ""()
  ret void
}

define void @primitive_aligned_barrier() {
  fence syncscope("workgroup") release
  call void @llvm.amdgcn.s.barrier() "llvm.assume"="ompx_aligned_barrier"
  fence syncscope("workgroup") acquire
  ret void
}

define void @primitive_sync_wave() {
  fence syncscope("wavefront") release
  call void @llvm.amdgcn.wave.barrier()
  fence syncscope("wavefront") acquire
  ret void
}

; The implicit kernel arguments start with three 32-bit block counts and three 16-bit block sizes.
define i32 @primitive_block_count(i32 %axis) {
  %arguments = call align 8 dereferenceable(256) ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
  %field = getelementptr inbounds i32, ptr addrspace(4) %arguments, i32 %axis
  %count = load i32, ptr addrspace(4) %field, !range !0, !invariant.load !{}, !noundef !{}
  ret i32 %count
}

define i32 @primitive_block_size(i32 %axis) {
  %arguments = call align 8 dereferenceable(256) ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
  %sizes = getelementptr inbounds i8, ptr addrspace(4) %arguments, i32 12
  %field = getelementptr inbounds i16, ptr addrspace(4) %sizes, i32 %axis
  %size = load i16, ptr addrspace(4) %field, !range !1, !invariant.load !{}, !noundef !{}
  %wide = zext i16 %size to i32
  ret i32 %wide
}

define i64 @primitive_argument_address() {
  %arguments = call ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
  %address = ptrtoint ptr addrspace(4) %arguments to i64
  ret i64 %address
}

; From the dispatch packet.
define i32 @primitive_private_segment_size() {
  %packet = call ptr addrspace(4) @llvm.amdgcn.dispatch.ptr()
  %field = getelementptr inbounds i8, ptr addrspace(4) %packet, i32 24
  %size = load i32, ptr addrspace(4) %field, !invariant.load !{}
  ret i32 %size
}

define i32 @primitive_stack_pointer() {
  %pointer = call ptr addrspace(5) @llvm.stacksave.p5()
  %address = ptrtoint ptr addrspace(5) %pointer to i32
  ret i32 %address
}

; Returns to offset 256. The mask clears the offset, which has fewer than 22 bits.
define void @primitive_discard_stack() {
  %pointer = call ptr addrspace(5) @llvm.stacksave.p5()
  %bottom = call ptr addrspace(5) @llvm.ptrmask.p5.i32(ptr addrspace(5) %pointer, i32 -4194304)
  %start = getelementptr i8, ptr addrspace(5) %bottom, i32 256
  call void @llvm.stackrestore.p5(ptr addrspace(5) %start)
  ret void
}

!0 = !{i32 1, i32 0}
!1 = !{i16 1, i16 1025}
