;--- kernels
target triple = "nvptx64-nvidia-cuda"
!llvm.module.flags = !{!0}
!0 = !{i32 7, !"openmp-device", i32 51}

@_R9devicertl5STATE = internal addrspace(3) global i32 poison
@_R9devicertl16INCOMPLETE_TASKS = internal addrspace(3) global i32 poison
@_R9devicertl6SHARED = weak addrspace(3) global i32 poison
@program_variable = internal addrspace(3) global i32 poison

; CHECK-LABEL: @pos_never_read(
; CHECK-NEXT: ret void
define ptx_kernel void @pos_never_read() {
  store i32 1, ptr addrspace(3) @_R9devicertl5STATE
  ret void
}

; CHECK-LABEL: @pos_only_zero(
; CHECK-NEXT: store i32 0, ptr %result
define ptx_kernel void @pos_only_zero(ptr %result) {
  store i32 0, ptr addrspace(3) @_R9devicertl5STATE
  %value = load i32, ptr addrspace(3) @_R9devicertl5STATE
  store i32 %value, ptr %result
  ret void
}

; CHECK-LABEL: @pos_no_tasks(
; CHECK-NEXT: store i32 0, ptr addrspace(3)
; CHECK-NEXT: call void @run_deferred_tasks(
; CHECK-NEXT: store i32 0, ptr %result
define ptx_kernel void @pos_no_tasks(ptr %result) {
  store i32 0, ptr addrspace(3) @_R9devicertl16INCOMPLETE_TASKS
  call void @run_deferred_tasks(ptr null)
  %value = load i32, ptr addrspace(3) @_R9devicertl16INCOMPLETE_TASKS
  store i32 %value, ptr %result
  ret void
}

define internal void @run_deferred_tasks(ptr %task) {
  call void %task()
  ret void
}

define ptx_kernel void @neg_nonzero(ptr %result) {
  store i32 1, ptr addrspace(3) @_R9devicertl5STATE
  %value = load i32, ptr addrspace(3) @_R9devicertl5STATE
  store i32 %value, ptr %result
  ret void
}

define ptx_kernel void @neg_not_the_runtimes(ptr %result) {
  store i32 0, ptr addrspace(3) @program_variable
  %value = load i32, ptr addrspace(3) @program_variable
  store i32 %value, ptr %result
  ret void
}

define ptx_kernel void @neg_shared_with_other_objects(ptr %result) {
  store i32 0, ptr addrspace(3) @_R9devicertl6SHARED
  %value = load i32, ptr addrspace(3) @_R9devicertl6SHARED
  store i32 %value, ptr %result
  ret void
}

define ptx_kernel void @neg_escapes(ptr %result) {
  store i32 0, ptr addrspace(3) @_R9devicertl5STATE
  call void @external(ptr addrspace(3) @_R9devicertl5STATE)
  %value = load i32, ptr addrspace(3) @_R9devicertl5STATE
  store i32 %value, ptr %result
  ret void
}

define ptx_kernel void @neg_not_linked(ptr %result) {
  store i32 0, ptr addrspace(3) @_R9devicertl5STATE
  call i32 @__kmpc_target_init(ptr null, ptr null)
  %value = load i32, ptr addrspace(3) @_R9devicertl5STATE
  store i32 %value, ptr %result
  ret void
}

; REMARK: the kernel calls through a pointer, so it keeps the state of other kernels
define ptx_kernel void @neg_indirect_call(ptr %result) {
  store i32 0, ptr addrspace(3) @_R9devicertl5STATE
  call void %result()
  %value = load i32, ptr addrspace(3) @_R9devicertl5STATE
  store i32 %value, ptr %result
  ret void
}
