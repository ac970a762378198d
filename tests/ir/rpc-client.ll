;--- pos_library
target triple = "nvptx64-nvidia-cuda"
!llvm.module.flags = !{!0}
!0 = !{i32 7, !"openmp-device", i32 51}

; CHECK-NOT: @__llvm_rpc_client.1
; CHECK-LABEL: @pos_print(
; CHECK-NEXT: load i32, ptr @__llvm_rpc_client,
@__llvm_rpc_client = weak protected global [552 x i8] zeroinitializer
@__llvm_rpc_client.1 = internal global [552 x i8] zeroinitializer, section ".data.devicertl"
define i32 @pos_print() {
  call void asm sideeffect ".globl __llvm_rpc_client", ""()
  %port_count = load i32, ptr @__llvm_rpc_client.1
  ret i32 %port_count
}

;--- neg_no_library
target triple = "nvptx64-nvidia-cuda"
!llvm.module.flags = !{!0}
!0 = !{i32 7, !"openmp-device", i32 51}

; CHECK: @__llvm_rpc_client = internal
@__llvm_rpc_client = internal global [552 x i8] zeroinitializer, section ".data.devicertl"
define void @neg_print() {
  call void asm sideeffect ".globl __llvm_rpc_client", ""()
  ret void
}

;--- neg_declaration
target triple = "nvptx64-nvidia-cuda"
!llvm.module.flags = !{!0}
!0 = !{i32 7, !"openmp-device", i32 51}

; CHECK: @__llvm_rpc_client.1 = internal
@__llvm_rpc_client = external global [552 x i8]
@__llvm_rpc_client.1 = internal global [552 x i8] zeroinitializer, section ".data.devicertl"
