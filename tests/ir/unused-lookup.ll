;--- pos_empty_table
target triple = "nvptx64-nvidia-cuda"
!llvm.module.flags = !{!0}
!0 = !{i32 7, !"openmp-device", i32 51}

; CHECK-LABEL: @pos_call(
; CHECK-NEXT: call void %pointer()
define void @pos_call(ptr %pointer) {
  %translated = call ptr @__llvm_omp_indirect_call_lookup(ptr %pointer)
  call void %translated()
  ret void
}

;--- neg_table_entry
target triple = "nvptx64-nvidia-cuda"
!llvm.module.flags = !{!0}
!0 = !{i32 7, !"openmp-device", i32 51}

; CHECK: call void %translated()
@__omp_offloading_1_2_neg_call_l3 = constant ptr @neg_call
define void @neg_call(ptr %pointer) {
  %translated = call ptr @__llvm_omp_indirect_call_lookup(ptr %pointer)
  call void %translated()
  ret void
}
