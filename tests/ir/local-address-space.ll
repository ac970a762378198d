;--- casts
target triple = "nvptx64-nvidia-cuda"
!llvm.module.flags = !{!0}
!0 = !{i32 7, !"openmp-device", i32 51}

@constant_array = constant [2 x i32] [i32 1, i32 2]

; CHECK-LABEL: @pos_argument(
; CHECK: load i32, ptr %original
define i32 @pos_argument(ptr %original) {
  %cast = addrspacecast ptr %original to ptr addrspace(5)
  %value = load i32, ptr addrspace(5) %cast
  ret i32 %value
}

; CHECK-LABEL: @pos_select_of_offsets(
; CHECK: [[ADDRESS:%.*]] = select i1 %is_first, ptr @constant_array, ptr {{%.*}}
; CHECK: load i32, ptr [[ADDRESS]]
define i32 @pos_select_of_offsets(i1 %is_first) {
  %local = alloca [2 x i32]
  %cast = addrspacecast ptr %local to ptr addrspace(5)
  %second = getelementptr i32, ptr addrspace(5) %cast, i32 1
  %address = select i1 %is_first, ptr addrspace(5) addrspacecast (ptr @constant_array to ptr addrspace(5)), ptr addrspace(5) %second
  %value = load i32, ptr addrspace(5) %address
  ret i32 %value
}

; CHECK-LABEL: @pos_running_pointer(
; CHECK: [[ADDRESS:%.*]] = phi ptr [ %original,
; CHECK: store i32 0, ptr [[ADDRESS]]
define void @pos_running_pointer(ptr %original) {
  %cast = addrspacecast ptr %original to ptr addrspace(5)
  br label %loop
loop:
  %address = phi ptr addrspace(5) [ %cast, %0 ], [ %next, %loop ]
  store i32 0, ptr addrspace(5) %address
  %next = getelementptr i32, ptr addrspace(5) %address, i32 1
  br label %loop
}

define void @neg_local() {
  %local = alloca i32
  %cast = addrspacecast ptr %local to ptr addrspace(5)
  store i32 0, ptr addrspace(5) %cast
  ret void
}
