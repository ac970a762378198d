;--- nvidia
target triple = "nvptx64-nvidia-cuda"
!llvm.module.flags = !{!0}
!0 = !{i32 7, !"openmp-device", i32 51}

; CHECK-LABEL: @pos_kernel(
; CHECK-NEXT: call void @mark()
define ptx_kernel void @pos_kernel(i64 %length) {
  call void @pos_recursive()
  call void @pos_alloca(i64 %length)
  ret void
}

; Its own next frame of 1,000 + 128 bytes, the kernel's 128, and the margin of 1,024.
; CHECK-LABEL: define void @pos_recursive(
; CHECK-NEXT: alloca
; CHECK-NEXT: call void @check(i64 2280, i64 10480)
define void @pos_recursive() {
  %frame = alloca [1000 x i8]
  call void @pos_recursive()
  ret void
}

; CHECK-LABEL: define void @pos_alloca(
; CHECK: [[SIZE:%.*]] = mul i64 %length, 4
; CHECK: [[TOTAL:%.*]] = call i64 @llvm.uadd.sat.i64(i64 1152, i64 [[SIZE]])
; CHECK: call void @check(i64 [[TOTAL]],
; CHECK: alloca i32, i64 %length
define void @pos_alloca(i64 %length) {
  %array = alloca i32, i64 %length
  ret void
}

define ptx_kernel void @neg_bounded() {
  %frame = alloca [100000 x i8]
  ret void
}

; CHECK-LABEL: define internal void @__devicertl_reserve_stack(
; CHECK-NEXT: alloca [10480 x i8]

define void @__devicertl_check_stack(i64 %required_size, i64 %reserved_size) {
  call void @check(i64 %required_size, i64 %reserved_size)
  ret void
}

define void @__devicertl_mark_stack_base() {
  call void @mark()
  ret void
}

;--- amd
target triple = "amdgcn-amd-amdhsa"
!llvm.module.flags = !{!0}
!0 = !{i32 7, !"openmp-device", i32 51}

; CHECK-LABEL: @pos_large_dynamic_frame(
; CHECK: call void @check(i64 1024,
; CHECK-NOT: __devicertl_reserve_stack
; CHECK-NOT: amdgpu-no-dispatch-ptr
define amdgpu_kernel void @pos_large_dynamic_frame(ptr %callback) "amdgpu-no-dispatch-ptr" {
  %frame = alloca [24000 x i8], addrspace(5)
  call void %callback(float 0.0)
  ret void
}

define amdgpu_kernel void @neg_small_dynamic_frame(ptr %callback) norecurse {
  call void %callback(float 0.0)
  ret void
}

define void @__devicertl_check_stack(i64 %required_size, i64 %reserved_size) {
  call void @check(i64 %required_size, i64 %reserved_size)
  ret void
}

define void @__devicertl_mark_stack_base() {
  call void @mark()
  ret void
}

;--- neg_other_runtime
target triple = "nvptx64-nvidia-cuda"
!llvm.module.flags = !{!0}
!0 = !{i32 7, !"openmp-device", i32 51}

; CHECK-NOT: __devicertl
define void @neg_recursive() {
  call void @neg_recursive()
  ret void
}
