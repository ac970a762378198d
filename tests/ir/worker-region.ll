;--- regions
target datalayout = "p5:32:32-A5"
target triple = "amdgcn-amd-amdhsa"
!llvm.module.flags = !{!0}
!0 = !{i32 7, !"openmp-device", i32 51}
!llvm.ident = !{!1}
!1 = !{!"flang version 22"}

@generic = constant { { i8, i8, i8, i32, i32, i32, i32, i32, i32 } } { { i8, i8, i8, i32, i32, i32, i32, i32, i32 } { i8 1, i8 1, i8 1, i32 1, i32 128, i32 0, i32 0, i32 8, i32 1024 } }
@spmd = constant { { i8, i8, i8, i32, i32, i32, i32, i32, i32 } } { { i8, i8, i8, i32, i32, i32, i32, i32, i32 } { i8 1, i8 1, i8 2, i32 1, i32 128, i32 0, i32 0, i32 8, i32 1024 } }

; CHECK-LABEL: @pos_captures(
; CHECK: call void @__kmpc_parallel_60({{.*}}, ptr @region.body, ptr @region.body_wrapper, ptr {{.*}}, i64 2, i32 0)
define amdgpu_kernel void @pos_captures(ptr %launch, ptr %data) {
  %slots = alloca [1 x ptr], addrspace(5)
  %fields = alloca { ptr, ptr addrspace(5) }, addrspace(5)
  %value = alloca i32, addrspace(5)
  %thread = call i32 @__kmpc_target_init(ptr @generic, ptr %launch)
  %is_initial = icmp eq i32 %thread, -1
  br i1 %is_initial, label %user, label %exit
user:
  %list = addrspacecast ptr addrspace(5) %slots to ptr
  %structure = addrspacecast ptr addrspace(5) %fields to ptr
  store ptr %data, ptr %structure
  store i32 5, ptr addrspace(5) %value
  %second = getelementptr { ptr, ptr addrspace(5) }, ptr %structure, i32 0, i32 1
  store ptr addrspace(5) %value, ptr %second
  store ptr %structure, ptr %list
  call void @__kmpc_parallel_60(ptr null, i32 0, i32 1, i32 -1, i32 -1, ptr @region, ptr null, ptr %list, i64 1, i32 0)
  call void @__kmpc_target_deinit()
  ret void
exit:
  ret void
}
define internal void @region(ptr %thread, ptr %zero, ptr %captures) {
  ret void
}

; REMARK: the region's captures are not one local structure
define amdgpu_kernel void @neg_unknown_list(ptr %launch, ptr %data) {
  %thread = call i32 @__kmpc_target_init(ptr @generic, ptr %launch)
  %is_initial = icmp eq i32 %thread, -1
  br i1 %is_initial, label %user, label %exit
user:
  call void @__kmpc_parallel_60(ptr null, i32 0, i32 1, i32 -1, i32 -1, ptr @region, ptr null, ptr %data, i64 1, i32 0)
  call void @__kmpc_target_deinit()
  ret void
exit:
  ret void
}

define amdgpu_kernel void @neg_spmd(ptr %launch, ptr %data) {
  %thread = call i32 @__kmpc_target_init(ptr @spmd, ptr %launch)
  %is_initial = icmp eq i32 %thread, -1
  br i1 %is_initial, label %user, label %exit
user:
  call void @__kmpc_parallel_60(ptr null, i32 0, i32 1, i32 -1, i32 -1, ptr @region, ptr null, ptr %data, i64 1, i32 0)
  call void @__kmpc_target_deinit()
  ret void
exit:
  ret void
}

; CHECK-LABEL: define internal void @region.body(
; CHECK: alloca i32, align 4, addrspace(5)
; CHECK: call void @region(
; CHECK-LABEL: define internal void @region.body_wrapper(
; CHECK: call void @__kmpc_get_shared_variables(
