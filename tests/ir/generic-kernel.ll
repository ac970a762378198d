;--- kernels
target triple = "nvptx64-nvidia-cuda"
!llvm.module.flags = !{!0}
!0 = !{i32 7, !"openmp-device", i32 51}
!llvm.ident = !{!1}
!1 = !{!"flang version 22"}

; CHECK: @spmdized = {{.*}} { i8 1, i8 1, i8 1,
@spmdized = constant { { i8, i8, i8, i32, i32, i32, i32, i32, i32 } } { { i8, i8, i8, i32, i32, i32, i32, i32, i32 } { i8 1, i8 1, i8 3, i32 1, i32 128, i32 0, i32 0, i32 8, i32 1024 } }
@spmd = constant { { i8, i8, i8, i32, i32, i32, i32, i32, i32 } } { { i8, i8, i8, i32, i32, i32, i32, i32, i32 } { i8 1, i8 1, i8 2, i32 1, i32 128, i32 0, i32 0, i32 8, i32 1024 } }
; CHECK: @pos_distribute_exec_mode = constant i8 1
@pos_distribute_exec_mode = constant i8 3

; CHECK-LABEL: @pos_distribute(
; CHECK: user:
; CHECK-NEXT: store i32 1, ptr %data
define ptx_kernel void @pos_distribute(ptr %launch, ptr %data) {
  %slot = alloca ptr
  store ptr %data, ptr %slot
  %thread = call i32 @__kmpc_target_init(ptr @spmdized, ptr %launch)
  %is_initial = icmp eq i32 %thread, -1
  br i1 %is_initial, label %user, label %exit
user:
  call void @teams..omp_par(ptr %slot)
  call void @__kmpc_target_deinit()
  ret void
exit:
  ret void
}
define internal void @teams..omp_par(ptr %slot) {
  %data = load ptr, ptr %slot
  store i32 1, ptr %data
  ret void
}

define ptx_kernel void @neg_spmd(ptr %launch, ptr %data) {
  %thread = call i32 @__kmpc_target_init(ptr @spmd, ptr %launch)
  %is_initial = icmp eq i32 %thread, -1
  br i1 %is_initial, label %user, label %exit
user:
  call void @teams..omp_par(ptr %data)
  call void @__kmpc_target_deinit()
  ret void
exit:
  ret void
}
