;--- pos_one_file
target triple = "nvptx64-nvidia-cuda"
!llvm.module.flags = !{!0, !1}
!0 = !{i32 7, !"openmp-device", i32 51}
!1 = !{i32 1, !"devicertl-link-runtime", i32 1}

; CHECK: 9devicertl{{.*}} = internal addrspace(3) global
; CHECK: define internal {{.*}}@omp_get_thread_num(
define ptx_kernel void @pos_one_file() {
  call i32 @omp_get_thread_num()
  ret void
}

;--- pos_exports
target triple = "nvptx64-nvidia-cuda"
!llvm.module.flags = !{!0, !1}
!0 = !{i32 7, !"openmp-device", i32 51}
!1 = !{i32 1, !"devicertl-link-runtime", i32 1}

; CHECK: 9devicertl{{.*}} = weak hidden addrspace(3) global
define void @pos_exports() {
  call i32 @omp_get_thread_num()
  ret void
}

;--- neg_lto
target triple = "nvptx64-nvidia-cuda"
!llvm.module.flags = !{!0}
!0 = !{i32 7, !"openmp-device", i32 51}

; CHECK: declare i32 @omp_get_thread_num()
define void @neg_lto() {
  call i32 @omp_get_thread_num()
  ret void
}
