; NVIDIA's part of `devicertl::primitives`.

declare i32 @llvm.nvvm.activemask()

define void @primitive_escape(ptr %pointer) {
  call void asm sideeffect "", "l"(ptr %pointer)
  ret void
}

define void @primitive_mock_barrier() {
  call i32 @llvm.nvvm.activemask() "llvm.assume"="ompx_aligned_barrier"
  ret void
}

; The host finds even a local variable in a cubin.
define void @primitive_request_rpc_server() {
  ret void
}

define i32 @primitive_stack_pointer() {
  %pointer = call ptr @llvm.stacksave.p0()
  %address = ptrtoint ptr %pointer to i32
  ret i32 %address
}

; The pass reserves a stack that holds every frame up to the first check.
define void @primitive_discard_stack() {
  ret void
}
