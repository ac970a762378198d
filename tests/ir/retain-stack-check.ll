;--- pos_kernel
target triple = "nvptx64-nvidia-cuda"
!llvm.module.flags = !{!0}
!0 = !{i32 7, !"openmp-device", i32 51}

; CHECK: @llvm.compiler.used = {{.*}}@__devicertl_check_stack, ptr @__devicertl_mark_stack_base
define ptx_kernel void @pos_kernel() {
  ret void
}

;--- neg_no_kernel
target triple = "nvptx64-nvidia-cuda"
!llvm.module.flags = !{!0}
!0 = !{i32 7, !"openmp-device", i32 51}

; CHECK-NOT: __devicertl
define void @neg_no_kernel() {
  ret void
}
