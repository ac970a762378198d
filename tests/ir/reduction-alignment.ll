;--- aggregates
target triple = "nvptx64-nvidia-cuda"
!llvm.module.flags = !{!0}
!0 = !{i32 7, !"openmp-device", i32 51}
%record = type { float, { float, float }, { double } }

; CHECK-LABEL: @pos_private_copy(
; CHECK-NEXT: %pair = alloca [2 x i32], align 8
; CHECK-NEXT: %scalar = alloca i32, align 4
; CHECK-NEXT: %unrelated = alloca [2 x i32], align 4
define void @pos_private_copy() {
  %pair = alloca [2 x i32], align 4
  %scalar = alloca i32, align 4
  %unrelated = alloca [2 x i32], align 4
  %list = alloca [2 x ptr]
  %first = getelementptr [2 x ptr], ptr %list, i64 0, i64 0
  store ptr %pair, ptr %first
  %second = getelementptr [2 x ptr], ptr %list, i64 0, i64 1
  store ptr %scalar, ptr %second
  %is_last = call i32 @__kmpc_nvptx_parallel_reduce_nowait_v2(ptr null, i64 16, ptr %list, ptr null, ptr null)
  ret void
}

; CHECK-LABEL: @_omp_reduction_list_to_global_copy_func(
; CHECK: (ptr align 4 %pair, ptr align 8 %from,
; CHECK: (ptr align 8 %wide, ptr align 8 %from,
define void @_omp_reduction_list_to_global_copy_func(ptr %buffer, ptr %from) {
  %pair = getelementptr %record, ptr %buffer, i32 0, i32 1
  call void @llvm.memcpy.p0.p0.i64(ptr align 8 %pair, ptr align 8 %from, i64 8, i1 false)
  %wide = getelementptr %record, ptr %buffer, i32 0, i32 2
  call void @llvm.memcpy.p0.p0.i64(ptr align 8 %wide, ptr align 8 %from, i64 8, i1 false)
  ret void
}

define void @neg_programs_own_copy(ptr %buffer, ptr %from) {
  %pair = getelementptr %record, ptr %buffer, i32 0, i32 1
  call void @llvm.memcpy.p0.p0.i64(ptr align 8 %pair, ptr align 8 %from, i64 8, i1 false)
  ret void
}
