;--- pos_client
target triple = "nvptx64-nvidia-cuda"
!llvm.module.flags = !{!0}
!0 = !{i32 7, !"openmp-device", i32 51}

; CHECK: @__devicertl_own_rpc_client = weak global i64 ptrtoint (ptr @__llvm_rpc_client to i64)
@__llvm_rpc_client = internal global [552 x i8] zeroinitializer
@__devicertl_own_rpc_client = weak global i64 0

;--- neg_no_client
target triple = "nvptx64-nvidia-cuda"
!llvm.module.flags = !{!0}
!0 = !{i32 7, !"openmp-device", i32 51}

; CHECK: @__devicertl_own_rpc_client = weak global i64 0
@__devicertl_own_rpc_client = weak global i64 0

;--- neg_other_type
target triple = "nvptx64-nvidia-cuda"
!llvm.module.flags = !{!0}
!0 = !{i32 7, !"openmp-device", i32 51}

; CHECK-NOT: ptrtoint
@__llvm_rpc_client = internal global [552 x i8] zeroinitializer
@__devicertl_own_rpc_client = weak global i8 0
