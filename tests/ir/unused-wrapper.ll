;--- kernels
target triple = "nvptx64-nvidia-cuda"
!llvm.module.flags = !{!0}
!0 = !{i32 7, !"openmp-device", i32 51}
%configuration = type { i8, i8, i8, i32, i32, i32, i32, i32, i32 }
@spmdized = constant { %configuration } { %configuration { i8 0, i8 0, i8 3, i32 1, i32 128, i32 0, i32 0, i32 0, i32 0 } }
@generic = constant { %configuration } { %configuration { i8 0, i8 0, i8 1, i32 1, i32 128, i32 0, i32 0, i32 0, i32 0 } }

; CHECK-LABEL: @pos_spmdized(
; CHECK: @__kmpc_parallel_60(ptr @body, ptr nonnull @devicertl.empty_wrapper)
define ptx_kernel void @pos_spmdized() {
  call i32 @__kmpc_target_init(ptr @spmdized, ptr null)
  call void @__kmpc_parallel_60(ptr @body, ptr nonnull @wrapper)
  ret void
}

define ptx_kernel void @neg_generic() {
  call i32 @__kmpc_target_init(ptr @generic, ptr null)
  call void @__kmpc_parallel_60(ptr @body, ptr nonnull @wrapper)
  ret void
}
declare void @__kmpc_parallel_60(ptr, ptr)
declare void @body(ptr, ptr)
declare void @wrapper(i16, i32)
