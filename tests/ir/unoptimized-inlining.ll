;--- entry_points
target triple = "nvptx64-nvidia-cuda"
!llvm.module.flags = !{!0}
!0 = !{i32 7, !"openmp-device", i32 51}

; CHECK-LABEL: @pos_kernel(
; CHECK-NEXT: call void @body()
; CHECK-NEXT: store i32 0, ptr %data, align 4{{$}}
define void @pos_kernel(ptr %data) {
  call void @__kmpc_parallel_60(ptr @body)
  store i32 0, ptr %data, !noalias !1
  ret void
}

; CHECK: define void @omp_query() {
define void @omp_query() alwaysinline {
  ret void
}

; CHECK: Function Attrs: alwaysinline
; CHECK-NEXT: @__kmpc_parallel_60(
define void @__kmpc_parallel_60(ptr %callback) alwaysinline {
  call void %callback()
  ret void
}

define void @neg_not_an_entry_point() alwaysinline {
  ret void
}
declare void @body()
!1 = !{}
