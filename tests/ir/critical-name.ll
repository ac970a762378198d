;--- locks
target triple = "nvptx64-nvidia-cuda"
!llvm.module.flags = !{!0}
!0 = !{i32 7, !"openmp-device", i32 51}
!llvm.ident = !{!1}
!1 = !{!"flang version 22"}

; CHECK: @"_gomp_critical_user_total$var" = common global
@.gomp_critical_user_total.var = common global [8 x i32] zeroinitializer
; CHECK: @neg_other.var = common global
@neg_other.var = common global i32 0
