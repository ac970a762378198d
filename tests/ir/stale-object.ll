;--- pos_signature
target triple = "nvptx64-nvidia-cuda"
!llvm.module.flags = !{!0}
!0 = !{i32 7, !"openmp-device", i32 51}

; REMARK: error: {{.*}}recompile objects that another version of devicertl built
define void @pos_signature() {
  call void @__devicertl_grid_for_init_4(ptr null, i32 0, i32 33, ptr null, ptr null, ptr null, ptr null, i32 1, i32 1)
  ret void
}

;--- pos_null_callback
target triple = "nvptx64-nvidia-cuda"
!llvm.module.flags = !{!0}
!0 = !{i32 7, !"openmp-device", i32 51}

; REMARK: error: {{.*}}recompile objects
define void @pos_null_callback() {
  call i32 @__kmpc_nvptx_teams_reduce_nowait_v2(ptr null, ptr null, i32 0, i64 4, ptr null, ptr null, ptr null, ptr null, ptr null, ptr null, ptr null)
  ret void
}

;--- neg_current
target triple = "nvptx64-nvidia-cuda"
!llvm.module.flags = !{!0}
!0 = !{i32 7, !"openmp-device", i32 51}

; CHECK: @neg_current
define void @neg_current(ptr %callback) {
  call void @__devicertl_grid_for_init_4(ptr null, ptr null, ptr null, ptr null, i32 1)
  call i32 @__kmpc_nvptx_teams_reduce_nowait_v2(ptr null, ptr null, i32 1, i64 4, ptr null, ptr null, ptr %callback, ptr null, ptr null, ptr null, ptr null)
  ret void
}
