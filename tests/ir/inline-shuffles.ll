;--- steps
target triple = "nvptx64-nvidia-cuda"
!llvm.module.flags = !{!0}
!0 = !{i32 7, !"openmp-device", i32 51}

; CHECK-LABEL: @pos_known_bits(
; CHECK-NEXT: call void @from_lane()
; CHECK-NEXT: ret void
define void @pos_known_bits(i16 %distance) {
  %control = and i16 %distance, 63
  call void @_omp_reduction_shuffle_and_reduce_func(i16 %control)
  ret void
}

define void @neg_over_budget() {
  call void @_omp_reduction_shuffle_and_reduce_func1()
  ret void
}

define void @_omp_reduction_shuffle_and_reduce_func(i16 %control) {
  call void @__kmpc_shuffle_int32(i16 %control)
  ret void
}

define void @_omp_reduction_shuffle_and_reduce_func1() noinline { ret void }

define void @__kmpc_shuffle_int32(i16 %control) {
  %is_distance = icmp ult i16 %control, 64
  br i1 %is_distance, label %lane, label %warps
lane:
  call void @from_lane()
  ret void
warps:
  call void @between_warps()
  ret void
}
declare void @from_lane()
declare void @between_warps()
