;--- kernels
target triple = "nvptx64-nvidia-cuda"
!llvm.module.flags = !{!0}
!0 = !{i32 7, !"openmp-device", i32 51}
%configuration = type { i8, i8, i8, i32, i32, i32, i32, i32, i32 }
@generic = constant { %configuration } { %configuration { i8 0, i8 0, i8 1, i32 1, i32 128, i32 0, i32 0, i32 0, i32 0 } }

; CHECK-LABEL: @pos_read(
; CHECK: load i32, ptr %row
; CHECK: [[WORD:%.*]] = inttoptr i32
; CHECK-NEXT: store ptr [[WORD]], ptr %list
; CHECK-LABEL: define internal void @pos_read_body(ptr %thread, ptr %bound, ptr %row)
; CHECK: store ptr %row, ptr [[LOCAL:%.*]], align
; CHECK-NEXT: load i32, ptr [[LOCAL]]
define ptx_kernel void @pos_read() {
  %list = alloca [1 x ptr]
  call i32 @__kmpc_target_init(ptr @generic, ptr null)
  %row = call ptr @__kmpc_alloc_shared(i64 4)
  store i32 5, ptr %row
  store ptr %row, ptr %list
  call void @__kmpc_parallel_60(ptr null, i32 0, i32 1, i32 -1, i32 -1, ptr @pos_read_body, ptr null, ptr %list, i64 1, i32 0)
  call void @__kmpc_free_shared(ptr %row, i64 4)
  ret void
}
define internal void @pos_read_body(ptr %thread, ptr %bound, ptr nonnull %row) {
  %value = load i32, ptr %row
  call void @external(i32 %value)
  ret void
}

; REMARK: the regions may change each variable
define ptx_kernel void @neg_written() {
  %list = alloca [1 x ptr]
  call i32 @__kmpc_target_init(ptr @generic, ptr null)
  %row = call ptr @__kmpc_alloc_shared(i64 4)
  store i32 5, ptr %row
  store ptr %row, ptr %list
  call void @__kmpc_parallel_60(ptr null, i32 0, i32 1, i32 -1, i32 -1, ptr @neg_written_body, ptr null, ptr %list, i64 1, i32 0)
  call void @__kmpc_free_shared(ptr %row, i64 4)
  ret void
}
define internal void @neg_written_body(ptr %thread, ptr %bound, ptr nonnull %row) {
  store i32 0, ptr %row
  ret void
}

; REMARK: the regions may change each variable
define ptx_kernel void @neg_polled() {
  %list = alloca [1 x ptr]
  call i32 @__kmpc_target_init(ptr @generic, ptr null)
  %row = call ptr @__kmpc_alloc_shared(i64 4)
  store i32 5, ptr %row
  store ptr %row, ptr %list
  call void @__kmpc_parallel_60(ptr null, i32 0, i32 1, i32 -1, i32 -1, ptr @neg_polled_body, ptr null, ptr %list, i64 1, i32 0)
  call void @__kmpc_free_shared(ptr %row, i64 4)
  ret void
}
define internal void @neg_polled_body(ptr %thread, ptr %bound, ptr nonnull %row) {
  load atomic i32, ptr %row monotonic, align 4
  ret void
}

; REMARK: the regions may change each variable
define ptx_kernel void @neg_escaped() {
  %list = alloca [1 x ptr]
  call i32 @__kmpc_target_init(ptr @generic, ptr null)
  %row = call ptr @__kmpc_alloc_shared(i64 4)
  store i32 5, ptr %row
  store ptr %row, ptr null
  store ptr %row, ptr %list
  call void @__kmpc_parallel_60(ptr null, i32 0, i32 1, i32 -1, i32 -1, ptr @neg_escaped_body, ptr null, ptr %list, i64 1, i32 0)
  call void @__kmpc_free_shared(ptr %row, i64 4)
  ret void
}
define internal void @neg_escaped_body(ptr %thread, ptr %bound, ptr nonnull %row) {
  %value = load i32, ptr %row
  call void @external(i32 %value)
  ret void
}

; REMARK: the sequential code has a call that may keep the kernel in generic mode
define ptx_kernel void @neg_generic() {
  %list = alloca [1 x ptr]
  call i32 @__kmpc_target_init(ptr @generic, ptr null)
  %row = call ptr @__kmpc_alloc_shared(i64 4)
  store i32 5, ptr %row
  call void @opaque()
  store ptr %row, ptr %list
  call void @__kmpc_parallel_60(ptr null, i32 0, i32 1, i32 -1, i32 -1, ptr @neg_generic_body, ptr null, ptr %list, i64 1, i32 0)
  call void @__kmpc_free_shared(ptr %row, i64 4)
  ret void
}
define internal void @neg_generic_body(ptr %thread, ptr %bound, ptr nonnull %row) {
  %value = load i32, ptr %row
  call void @external(i32 %value)
  ret void
}
