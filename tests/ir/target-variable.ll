;--- pos_captured
target triple = "nvptx64-nvidia-cuda"
!llvm.module.flags = !{!0}
!0 = !{i32 7, !"openmp-device", i32 51}
%configuration = type { i8, i8, i8, i32, i32, i32, i32, i32, i32 }

; REMARK: error: {{.*}}add the variable to a map clause
@environment = constant { %configuration } { %configuration { i8 0, i8 0, i8 2, i32 1, i32 128, i32 0, i32 0, i32 4, i32 1024 } }
define void @pos_captured(ptr %mapped) {
  %counter = alloca i32
  call i32 @__kmpc_target_init(ptr @environment, ptr null)
  call i32 @capture_omp_outlined(ptr %counter)
  ret void
}

define internal i32 @capture_omp_outlined(ptr %counter) {
  %old = atomicrmw add ptr %counter, i32 1 monotonic
  ret i32 %old
}

;--- accepted
target triple = "nvptx64-nvidia-cuda"
!llvm.module.flags = !{!0}
!0 = !{i32 7, !"openmp-device", i32 51}
%configuration = type { i8, i8, i8, i32, i32, i32, i32, i32, i32 }

; CHECK: @neg_mapped
@environment = constant { %configuration } { %configuration { i8 0, i8 0, i8 2, i32 1, i32 128, i32 0, i32 0, i32 4, i32 1024 } }
@one_team = constant { %configuration } { %configuration { i8 0, i8 0, i8 2, i32 1, i32 128, i32 1, i32 1, i32 4, i32 1024 } }
define void @neg_mapped(ptr %mapped) {
  %counter = alloca i32
  call i32 @__kmpc_target_init(ptr @environment, ptr null)
  call i32 @capture_omp_outlined(ptr %mapped)
  ret void
}

define void @neg_one_team(ptr %mapped) {
  %counter = alloca i32
  call i32 @__kmpc_target_init(ptr @one_team, ptr null)
  call i32 @capture_omp_outlined(ptr %counter)
  ret void
}

define void @neg_unobserved(ptr %mapped) {
  %counter = alloca i32
  call i32 @__kmpc_target_init(ptr @environment, ptr null)
  call i32 @update_omp_outlined(ptr %counter)
  ret void
}

define internal i32 @capture_omp_outlined(ptr %counter) {
  %old = atomicrmw add ptr %counter, i32 1 monotonic
  ret i32 %old
}

define internal i32 @update_omp_outlined(ptr %counter) {
  %old = atomicrmw add ptr %counter, i32 1 monotonic
  ret i32 0
}
