;--- loops
target triple = "amdgcn-amd-amdhsa"
!llvm.module.flags = !{!0}
!0 = !{i32 7, !"openmp-device", i32 51}

; CHECK-LABEL: @pos_in_loop(
; CHECK-NEXT: %arguments = call
; CHECK-NEXT: %field = getelementptr
; CHECK-NEXT: %size = load
; CHECK-NEXT: br label %loop
define amdgpu_kernel void @pos_in_loop(i1 %repeats, i64 %offset) {
  br label %loop
loop:
  %arguments = call ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
  %field = getelementptr i8, ptr addrspace(4) %arguments, i64 12
  %size = load i16, ptr addrspace(4) %field
  br i1 %repeats, label %loop, label %exit
exit:
  ret void
}

define amdgpu_kernel void @neg_no_loop(i1 %repeats, i64 %offset) {
  br label %loop
loop:
  %arguments = call ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
  %field = getelementptr i8, ptr addrspace(4) %arguments, i64 12
  %size = load i16, ptr addrspace(4) %field
  br i1 %repeats, label %exit, label %exit
exit:
  ret void
}

define amdgpu_kernel void @neg_variable_offset(i1 %repeats, i64 %offset) {
  br label %loop
loop:
  %arguments = call ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
  %field = getelementptr i8, ptr addrspace(4) %arguments, i64 %offset
  %size = load i16, ptr addrspace(4) %field
  br i1 %repeats, label %loop, label %exit
exit:
  ret void
}
