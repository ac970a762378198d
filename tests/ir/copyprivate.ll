;--- lists
target triple = "nvptx64-nvidia-cuda"
!llvm.module.flags = !{!0}
!0 = !{i32 7, !"openmp-device", i32 51}

; CHECK-LABEL: @pos_sizes(
; CHECK: store i64 12,
; CHECK: store i64 40,
; CHECK: store i64 0,
; CHECK: call void @__devicertl_copyprivate(i64 3, ptr %list, ptr {{%.*}}, ptr null, i32 1)
define void @pos_sizes(ptr dereferenceable(40) %reference, ptr %unknown) {
  %local = alloca [3 x i32]
  %list = alloca [3 x ptr]
  %list.0 = getelementptr [3 x ptr], ptr %list, i64 0, i64 0
  store ptr %local, ptr %list.0
  %list.1 = getelementptr [3 x ptr], ptr %list, i64 0, i64 1
  store ptr %reference, ptr %list.1
  %list.2 = getelementptr [3 x ptr], ptr %list, i64 0, i64 2
  store ptr %unknown, ptr %list.2
  call void @__kmpc_copyprivate(ptr null, i32 0, i64 24, ptr %list, ptr null, i32 1)
  ret void
}

; REMARK: the list of variables is not built in this function
define void @neg_foreign_list(ptr %list) {
  call void @__kmpc_copyprivate(ptr null, i32 0, i64 8, ptr %list, ptr null, i32 1)
  ret void
}

; REMARK: the list of variables is not built in this function
define void @neg_incomplete_list(ptr %variable) {
  %list = alloca [2 x ptr]
  %list.0 = getelementptr [2 x ptr], ptr %list, i64 0, i64 0
  store ptr %variable, ptr %list.0
  call void @__kmpc_copyprivate(ptr null, i32 0, i64 16, ptr %list, ptr null, i32 1)
  ret void
}
