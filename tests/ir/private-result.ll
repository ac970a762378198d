;--- cases
target datalayout = "p5:32:32-A5"
target triple = "amdgcn-amd-amdhsa"
!llvm.module.flags = !{!0}
!0 = !{i32 7, !"openmp-device", i32 51}

; CHECK-LABEL: @pos_local(
; CHECK: alloca [32 x i8], align 16
; CHECK-NOT: _shared
define void @pos_local() {
  %list = alloca [1 x ptr], addrspace(5)
  %frame = call ptr @__kmpc_alloc_shared(i64 32)
  %private = addrspacecast ptr %frame to ptr addrspace(5)
  call void @external(ptr addrspace(5) %private)
  call void @__kmpc_free_shared(ptr %frame, i64 32)
  ret void
}

; CHECK-LABEL: @pos_captured(
; CHECK: store i8 1, ptr %frame
define void @pos_captured() {
  %list = alloca [1 x ptr], addrspace(5)
  %frame = call ptr @__kmpc_alloc_shared(i64 32)
  %private = addrspacecast ptr %frame to ptr addrspace(5)
  call void @construct(ptr addrspace(5) %private)
  %captures = addrspacecast ptr addrspace(5) %list to ptr
  %element = getelementptr [1 x ptr], ptr %captures, i64 0, i64 0
  store ptr %frame, ptr %element
  call void @__kmpc_parallel_60(ptr null, i32 0, i32 1, i32 -1, i32 -1, ptr @body, ptr null, ptr %captures, i64 1, i32 0)
  call void @__kmpc_free_shared(ptr %frame, i64 32)
  ret void
}
define internal void @body(ptr %thread, ptr %zero, ptr %object) {
  ret void
}
define void @construct(ptr addrspace(5) %result) {
  %object = addrspacecast ptr addrspace(5) %result to ptr
  store i8 1, ptr %object
  ret void
}

define void @neg_generic() {
  %frame = call ptr @__kmpc_alloc_shared(i64 32)
  call void @other(ptr %frame)
  ret void
}

;--- cases
target datalayout = "p5:32:32-A5"
target triple = "amdgcn-amd-amdhsa"
!llvm.module.flags = !{!0}
!0 = !{i32 7, !"openmp-device", i32 51}

; REMARK: error: {{.*}}from a function of another file
define void @neg_external() {
  %list = alloca [1 x ptr], addrspace(5)
  %frame = call ptr @__kmpc_alloc_shared(i64 32)
  %private = addrspacecast ptr %frame to ptr addrspace(5)
  call void @external(ptr addrspace(5) %private)
  %captures = addrspacecast ptr addrspace(5) %list to ptr
  %element = getelementptr [1 x ptr], ptr %captures, i64 0, i64 0
  store ptr %frame, ptr %element
  call void @__kmpc_parallel_60(ptr null, i32 0, i32 1, i32 -1, i32 -1, ptr @body, ptr null, ptr %captures, i64 1, i32 0)
  call void @__kmpc_free_shared(ptr %frame, i64 32)
  ret void
}
define internal void @body(ptr %thread, ptr %zero, ptr %object) {
  ret void
}
