;--- callbacks
target triple = "nvptx64-nvidia-cuda"
!llvm.module.flags = !{!0}
!0 = !{i32 7, !"openmp-device", i32 51}

; CHECK: @_omp_reduction_shuffle_and_reduce_func() [[NOINLINE:#[0-9]+]]
; CHECK-COUNT-9: call void @__kmpc_shuffle_int64() [[NOINLINE]]
define void @_omp_reduction_shuffle_and_reduce_func() alwaysinline {
  call void @__kmpc_shuffle_int64()
  call void @__kmpc_shuffle_int64()
  call void @__kmpc_shuffle_int64()
  call void @__kmpc_shuffle_int64()
  call void @__kmpc_shuffle_int64()
  call void @__kmpc_shuffle_int64()
  call void @__kmpc_shuffle_int64()
  call void @__kmpc_shuffle_int64()
  call void @__kmpc_shuffle_int64()
  ret void
}

; CHECK: @_omp_reduction_shuffle_and_reduce_func_neg_short() {
; CHECK-NEXT: call void @__kmpc_shuffle_int64(){{$}}
; CHECK: attributes [[NOINLINE]] = { noinline }
define void @_omp_reduction_shuffle_and_reduce_func_neg_short() {
  call void @__kmpc_shuffle_int64()
  ret void
}

define void @__kmpc_shuffle_int64() { ret void }
