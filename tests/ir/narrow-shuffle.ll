;--- shuffles
target triple = "nvptx64-nvidia-cuda"
!llvm.module.flags = !{!0}
!0 = !{i32 7, !"openmp-device", i32 51}

; CHECK-LABEL: @_omp_reduction_shuffle_and_reduce_func(
; CHECK: [[PIECE:%.*]] = trunc i32 %remote to i16
; CHECK-NEXT: store i16 [[PIECE]], ptr %to, align 1
; CHECK: store i32 %whole_remote, ptr %to
define void @_omp_reduction_shuffle_and_reduce_func(ptr %from, ptr %to) {
  %piece = load i16, ptr %from
  %wide = sext i16 %piece to i32
  %remote = call i32 @__kmpc_shuffle_int32(i32 %wide, i16 1, i16 32)
  store i32 %remote, ptr %to
  %whole = load i32, ptr %from
  %whole_remote = call i32 @__kmpc_shuffle_int32(i32 %whole, i16 1, i16 32)
  store i32 %whole_remote, ptr %to
  ret void
}

define void @neg_programs_own_call(ptr %from, ptr %to) {
  %piece = load i16, ptr %from
  %wide = sext i16 %piece to i32
  %remote = call i32 @__kmpc_shuffle_int32(i32 %wide, i16 1, i16 32)
  store i32 %remote, ptr %to
  ret void
}

; CHECK-LABEL: @_omp_reduction_shuffle_and_reduce_func_neg(
; CHECK-NOT: trunc
define i32 @_omp_reduction_shuffle_and_reduce_func_neg(ptr %from, ptr %to, i16 %not_loaded) {
  %wide = sext i16 %not_loaded to i32
  %remote = call i32 @__kmpc_shuffle_int32(i32 %wide, i16 1, i16 32)
  store i32 %remote, ptr %to
  %piece = load i16, ptr %from
  %wide_piece = sext i16 %piece to i32
  %not_stored = call i32 @__kmpc_shuffle_int32(i32 %wide_piece, i16 1, i16 32)
  ret i32 %not_stored
}
