;--- pos_launch
target triple = "x86_64-pc-linux-gnu"

; CHECK-DAG: @__devicertl_image_entry = weak_odr hidden {{.*}}section "llvm_offload_entries", comdat
; CHECK-DAG: @__devicertl_image_note = {{.*}}@__devicertl_host_image{{.*}}section ".note.devicertl"
; CHECK-LABEL: @pos_launch(
; CHECK: call i32 @__devicertl_launch_kernel(ptr null, i64 -1,
; CHECK: define weak_odr hidden {{.*}}@__devicertl_launch_kernel(
define void @pos_launch() {
  call i32 @__tgt_target_kernel(ptr null, i64 -1, i32 0, i32 0, ptr null, ptr null)
  ret void
}

;--- pos_named_kernel
target triple = "x86_64-pc-linux-gnu"
@.__omp_offloading_main_l3.region_id = weak constant i8 0

; CHECK: @__omp_offloading_main_l3_devicertl_record.entry = {{.*}}ptr @__omp_offloading_main_l3_devicertl_record, {{.*}}section "llvm_offload_entries"
; CHECK: call i32 @__devicertl_launch_kernel({{.*}}, ptr null, ptr @__omp_offloading_main_l3_devicertl_record)
define void @pos_named_kernel() {
  call i32 @__tgt_target_kernel(ptr null, i64 -1, i32 0, i32 0, ptr @.__omp_offloading_main_l3.region_id, ptr null)
  ret void
}

;--- pos_exit_data
target triple = "x86_64-pc-linux-gnu"

; CHECK: call void @__devicertl_begin_mapping(i32 1, i32 2, ptr %addresses, ptr %sizes, ptr %types, ptr %mappers)
; CHECK-NEXT: call void @__tgt_target_data_end_mapper(
; CHECK-NEXT: call void @__devicertl_end_mapping()
define void @pos_exit_data(ptr %addresses, ptr %sizes, ptr %types, ptr %mappers) {
  call void @__tgt_target_data_end_mapper(ptr null, i64 -1, i32 2, ptr null, ptr %addresses, ptr %sizes, ptr %types, ptr null, ptr %mappers)
  ret void
}

;--- neg_signature
target triple = "x86_64-pc-linux-gnu"

; CHECK-NOT: __devicertl
define void @neg_signature() {
  call i32 @__tgt_target_kernel(ptr null)
  ret void
}

;--- neg_already_linked
target triple = "x86_64-pc-linux-gnu"

; CHECK-NOT: __devicertl_image
define i32 @__devicertl_launch_kernel(ptr %0, i64 %1, i32 %2, i32 %3, ptr %4, ptr %5) {
  %status = call i32 @__tgt_target_kernel(ptr %0, i64 %1, i32 %2, i32 %3, ptr %4, ptr %5)
  ret i32 %status
}
