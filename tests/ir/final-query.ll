;--- queries
target triple = "nvptx64-nvidia-cuda"
!llvm.module.flags = !{!0}
!0 = !{i32 7, !"openmp-device", i32 51}

; CHECK-LABEL: @pos_query(
; CHECK-NEXT: call i32 @__devicertl_task_is_final()
define void @pos_query() {
  call i32 @omp_in_final()
  ret void
}

;--- neg_signature
target triple = "nvptx64-nvidia-cuda"
!llvm.module.flags = !{!0}
!0 = !{i32 7, !"openmp-device", i32 51}

; CHECK-NOT: __devicertl
define void @neg_signature() {
  call i32 @omp_in_final(ptr null)
  ret void
}
