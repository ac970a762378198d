;--- kernels
target triple = "nvptx64-nvidia-cuda"
!llvm.module.flags = !{!0}
!0 = !{i32 7, !"openmp-device", i32 51}

@llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 0, ptr @pos_constructor, ptr null }]

; CHECK-LABEL: @pos_bare(
; CHECK-NEXT: alloca
; CHECK-NEXT: call void @__devicertl_bare_init()
define void @pos_bare() "kernel" {
  %local = alloca i32
  ret void
}

; CHECK-LABEL: @pos_constructor(
; CHECK-NEXT: call void @__devicertl_bare_init()
define void @pos_constructor() {
  ret void
}

define void @neg_initializes_itself() "kernel" {
  call i32 @__kmpc_target_init(ptr null, ptr null)
  ret void
}

define void @neg_wrapper() "kernel" {
  call void @neg_wrapper_debug__()
  ret void
}

define void @neg_wrapper_debug__() "kernel" {
  call i32 @__kmpc_target_init(ptr null, ptr null)
  ret void
}

define void @neg_not_a_kernel() {
  ret void
}
