;--- pos_missing
target triple = "amdgcn-amd-amdhsa"
!llvm.module.flags = !{!0}
!0 = !{i32 7, !"openmp-device", i32 51}

; CHECK: @__devicertl_image = weak protected addrspace(1) global [2 x i64] zeroinitializer
; CHECK: @__devicertl_own_rpc_client = weak protected addrspace(1) global i64 0

;--- neg_defined
target triple = "nvptx64-nvidia-cuda"
!llvm.module.flags = !{!0}
!0 = !{i32 7, !"openmp-device", i32 51}

; CHECK: @__devicertl_image = global i8 7
@__devicertl_image = global i8 7
