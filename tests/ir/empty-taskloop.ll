;--- tasks
target triple = "nvptx64-nvidia-cuda"
!llvm.module.flags = !{!0}
!0 = !{i32 7, !"openmp-device", i32 51}

define void @kernel() {
  call ptr @__kmpc_omp_task_alloc(ptr null, i32 0, i32 1, i64 80, i64 0, ptr @loop_entry)
  call ptr @__kmpc_omp_task_alloc(ptr null, i32 0, i32 1, i64 80, i64 0, ptr @task_entry)
  call ptr @__kmpc_omp_task_alloc(ptr null, i32 0, i32 1, i64 80, i64 0, ptr @unspilled_entry)
  ret void
}

define internal void @loop_entry() {
  call void @pos_taskloop(i32 0, ptr null, ptr null, ptr null, ptr null, i64 0, i64 0, i64 0, i32 0, ptr null, ptr null)
  ret void
}

define internal void @unspilled_entry() {
  call void @neg_unspilled(i32 0, ptr null, ptr null, ptr null, ptr null, i64 0, i64 0, i64 0, i32 0, ptr null, ptr null)
  ret void
}

define internal void @task_entry() {
  call void @neg_task(ptr null)
  ret void
}

; CHECK-LABEL: define internal void @pos_taskloop(
; CHECK: call void @__devicertl_set_taskloop_empty(ptr %descriptor, i1 true)
; CHECK: loop:
; CHECK-NEXT: call void @__devicertl_set_taskloop_empty(ptr %descriptor, i1 false)
define internal void @pos_taskloop(i32, ptr, ptr, ptr, ptr %descriptor, i64 %lower, i64, i64, i32, ptr, ptr) {
  %slot = alloca i64
  store i64 %lower, ptr %slot
  br i1 poison, label %loop, label %exit
loop:
  %first = load i64, ptr %slot
  br label %exit
exit:
  ret void
}

; REMARK: the task does not keep its lower bound in a variable of its own
define internal void @neg_unspilled(i32, ptr, ptr, ptr, ptr, i64 %lower, i64, i64, i32, ptr, ptr) {
  %next = add i64 %lower, 1
  ret void
}

define internal void @neg_task(ptr %descriptor) {
  ret void
}
