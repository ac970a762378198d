;--- functions
target triple = "nvptx64-nvidia-cuda"
!llvm.module.flags = !{!0}
!0 = !{i32 7, !"openmp-device", i32 51}
!llvm.ident = !{!1}
!1 = !{!"flang version 22"}

; CHECK: define void @pos_subroutine() #0
define void @pos_subroutine() {
  ret void
}
; CHECK: declare void @pos_external() #0
declare void @pos_external()
; CHECK: declare i32 @omp_neg_query(){{$}}
declare i32 @omp_neg_query()
; CHECK: attributes #0 = { convergent }
