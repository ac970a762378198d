;--- locals
target triple = "nvptx64-nvidia-cuda"
!llvm.module.flags = !{!0}
!0 = !{i32 7, !"openmp-device", i32 51}
!llvm.ident = !{!1}
!1 = !{!"flang version 22"}

@generic = constant { { i8, i8, i8, i32, i32, i32, i32, i32, i32 } } { { i8, i8, i8, i32, i32, i32, i32, i32, i32 } { i8 1, i8 1, i8 1, i32 1, i32 128, i32 0, i32 0, i32 8, i32 1024 } }
@spmd = constant { { i8, i8, i8, i32, i32, i32, i32, i32, i32 } } { { i8, i8, i8, i32, i32, i32, i32, i32, i32 } { i8 1, i8 1, i8 2, i32 1, i32 128, i32 0, i32 0, i32 8, i32 1024 } }

; CHECK-LABEL: @pos_captured(
; CHECK: [[FRAME:%.*]] = call ptr @__kmpc_alloc_shared(i64 8)
; CHECK: store ptr [[FRAME]], ptr %list
; CHECK: [[BLOCK:%.*]] = call ptr @malloc(
; CHECK: call void @external(ptr [[BLOCK]])
; CHECK: call void @free(
; CHECK-NEXT: call void @__kmpc_free_shared(ptr [[FRAME]], i64 8)
define ptx_kernel void @pos_captured(ptr %launch, ptr %data) {
  %list = alloca [1 x ptr]
  %local = alloca double
  %thread = call i32 @__kmpc_target_init(ptr @generic, ptr %launch)
  %is_initial = icmp eq i32 %thread, -1
  br i1 %is_initial, label %user, label %exit
user:
  store ptr %local, ptr %list
  call void @__kmpc_parallel_60(ptr null, i32 0, i32 1, i32 -1, i32 -1, ptr @region, ptr null, ptr %list, i64 1, i32 0)
  %automatic = alloca i8, i32 %thread
  call void @external(ptr %automatic)
  call void @__kmpc_target_deinit()
  ret void
exit:
  ret void
}
define internal void @region(ptr %thread, ptr %zero, ptr %captures) {
  ret void
}

define ptx_kernel void @neg_no_region(ptr %launch, ptr %data) {
  %list = alloca [1 x ptr]
  %local = alloca double
  %thread = call i32 @__kmpc_target_init(ptr @generic, ptr %launch)
  %is_initial = icmp eq i32 %thread, -1
  br i1 %is_initial, label %user, label %exit
user:
  store ptr %local, ptr %list
  call void @__kmpc_target_deinit()
  ret void
exit:
  ret void
}

define ptx_kernel void @neg_spmd(ptr %launch, ptr %data) {
  %list = alloca [1 x ptr]
  %local = alloca double
  %thread = call i32 @__kmpc_target_init(ptr @spmd, ptr %launch)
  %is_initial = icmp eq i32 %thread, -1
  br i1 %is_initial, label %user, label %exit
user:
  store ptr %local, ptr %list
  call void @__kmpc_parallel_60(ptr null, i32 0, i32 1, i32 -1, i32 -1, ptr @region, ptr null, ptr %list, i64 1, i32 0)
  call void @__kmpc_target_deinit()
  ret void
exit:
  ret void
}

define ptx_kernel void @neg_not_escaping(ptr %launch, ptr %data) {
  %list = alloca [1 x ptr]
  %local = alloca double
  %thread = call i32 @__kmpc_target_init(ptr @generic, ptr %launch)
  %is_initial = icmp eq i32 %thread, -1
  br i1 %is_initial, label %user, label %exit
user:
  store double 0.0, ptr %local
  call void @__kmpc_parallel_60(ptr null, i32 0, i32 1, i32 -1, i32 -1, ptr @region, ptr null, ptr %list, i64 1, i32 0)
  call void @__kmpc_target_deinit()
  ret void
exit:
  ret void
}
