;--- locals
target triple = "nvptx64-nvidia-cuda"
!llvm.module.flags = !{!0}
!0 = !{i32 7, !"openmp-device", i32 51}

; CHECK-LABEL: @pos_64(
; CHECK: call ptr @__kmpc_alloc_shared(i64 52)
; CHECK: [[ALIGNED:%.*]] = call ptr @llvm.ptrmask.p0.i64(ptr {{%.*}}, i64 -64)
; CHECK: store i32 0, ptr [[ALIGNED]]
; CHECK: call void @__kmpc_free_shared(ptr %frame, i64 52)
define void @pos_64() {
  %frame = call ptr @__kmpc_alloc_shared(i64 4)
  store i32 0, ptr %frame, align 64
  call void @__kmpc_free_shared(ptr %frame, i64 4)
  ret void
}

; CHECK-LABEL: @pos_argument(
; CHECK: i64 -32)
define void @pos_argument() {
  %frame = call ptr @__kmpc_alloc_shared(i64 32)
  call void @external(ptr align 32 %frame)
  ret void
}

define void @neg_16(ptr %destination) {
  %frame = call ptr @__kmpc_alloc_shared(i64 16)
  store i32 0, ptr %frame, align 16
  store ptr %frame, ptr %destination, align 64
  ret void
}
