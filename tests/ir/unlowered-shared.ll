;--- pos_lowered
target triple = "amdgcn-amd-amdhsa"
!llvm.module.flags = !{!0}
!0 = !{i32 7, !"openmp-device", i32 51}

; CHECK-NOT: @left_over
@llvm.amdgcn.kernel.first.lds = internal addrspace(3) global i32 poison
@left_over = internal addrspace(3) global i32 poison
@dynamic = external addrspace(3) global [0 x i8]

; CHECK-LABEL: @pos_wrapper(
; CHECK-NEXT: store i32 0, ptr addrspace(3) poison
define void @pos_wrapper() {
  store i32 0, ptr addrspace(3) @left_over
  ret void
}

define void @neg_lowered_and_dynamic() {
  store i32 0, ptr addrspace(3) @llvm.amdgcn.kernel.first.lds
  store i32 0, ptr addrspace(3) @dynamic
  ret void
}

;--- neg_not_lowered
target triple = "amdgcn-amd-amdhsa"
!llvm.module.flags = !{!0}
!0 = !{i32 7, !"openmp-device", i32 51}

; CHECK: @variable = internal
@variable = internal addrspace(3) global i32 poison
