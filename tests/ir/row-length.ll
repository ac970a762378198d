;--- kernels
target triple = "nvptx64-nvidia-cuda"
!llvm.module.flags = !{!0}
!0 = !{i32 7, !"openmp-device", i32 51}
%configuration = type { i8, i8, i8, i32, i32, i32, i32, i32, i32 }
@generic = constant { %configuration } { %configuration { i8 0, i8 0, i8 3, i32 1, i32 128, i32 0, i32 0, i32 0, i32 0 } }

; CHECK: @pos_constant_devicertl_record = {{.*}}, i64 20]
@pos_constant_devicertl_record = global [5 x i64] zeroinitializer
define ptx_kernel void @pos_constant(ptr %launch, ptr %length) {
  %list = alloca [1 x ptr]
  call i32 @__kmpc_target_init(ptr @generic, ptr null)
  call void @__kmpc_distribute_static_init_4(ptr null, i32 0, i32 92, ptr null, ptr null, ptr null, ptr null, i32 1, i32 1)
  store ptr %length, ptr %list
  call void @__kmpc_parallel_60(ptr null, i32 0, i32 1, i32 -1, i32 -1, ptr @pos_constant_body, ptr null, ptr %list, i64 1, i32 0)
  ret void
}
define internal void @pos_constant_body(ptr %thread, ptr %bound, ptr %length) {
  %upper = alloca i32
  %count = ptrtoint ptr %length to i32
  %last = add i32 %count, -1
  store i32 19, ptr %upper
  call void @__devicertl_cyclic_for_init_4(ptr null, ptr null, ptr %upper, ptr null)
  ret void
}

; CHECK: @pos_parameter_devicertl_record = {{.*}}, i64 4294967296]
@pos_parameter_devicertl_record = global [5 x i64] zeroinitializer
define ptx_kernel void @pos_parameter(ptr %launch, ptr %length) {
  %list = alloca [1 x ptr]
  call i32 @__kmpc_target_init(ptr @generic, ptr null)
  call void @__kmpc_distribute_static_init_4(ptr null, i32 0, i32 92, ptr null, ptr null, ptr null, ptr null, i32 1, i32 1)
  store ptr %length, ptr %list
  call void @__kmpc_parallel_60(ptr null, i32 0, i32 1, i32 -1, i32 -1, ptr @pos_parameter_body, ptr null, ptr %list, i64 1, i32 0)
  ret void
}
define internal void @pos_parameter_body(ptr %thread, ptr %bound, ptr %length) {
  %upper = alloca i32
  %count = ptrtoint ptr %length to i32
  %last = add i32 %count, -1
  store i32 %last, ptr %upper
  call void @__devicertl_cyclic_for_init_4(ptr null, ptr null, ptr %upper, ptr null)
  ret void
}

; REMARK: a region has a num_threads
; CHECK: @neg_clause_devicertl_record = {{.*}}zeroinitializer
@neg_clause_devicertl_record = global [5 x i64] zeroinitializer
define ptx_kernel void @neg_clause(ptr %launch, ptr %length) {
  %list = alloca [1 x ptr]
  call i32 @__kmpc_target_init(ptr @generic, ptr null)
  call void @__kmpc_distribute_static_init_4(ptr null, i32 0, i32 92, ptr null, ptr null, ptr null, ptr null, i32 1, i32 1)
  store ptr %length, ptr %list
  call void @__kmpc_parallel_60(ptr null, i32 0, i32 1, i32 64, i32 -1, ptr @neg_clause_body, ptr null, ptr %list, i64 1, i32 0)
  ret void
}
define internal void @neg_clause_body(ptr %thread, ptr %bound, ptr %length) {
  %upper = alloca i32
  %count = ptrtoint ptr %length to i32
  %last = add i32 %count, -1
  store i32 %last, ptr %upper
  call void @__devicertl_cyclic_for_init_4(ptr null, ptr null, ptr %upper, ptr null)
  ret void
}

; REMARK: the regions are not loops that constants
; CHECK: @neg_product_devicertl_record = {{.*}}zeroinitializer
@neg_product_devicertl_record = global [5 x i64] zeroinitializer
define ptx_kernel void @neg_product(ptr %launch, ptr %length) {
  %list = alloca [1 x ptr]
  call i32 @__kmpc_target_init(ptr @generic, ptr null)
  call void @__kmpc_distribute_static_init_4(ptr null, i32 0, i32 92, ptr null, ptr null, ptr null, ptr null, i32 1, i32 1)
  store ptr %length, ptr %list
  call void @__kmpc_parallel_60(ptr null, i32 0, i32 1, i32 -1, i32 -1, ptr @neg_product_body, ptr null, ptr %list, i64 1, i32 0)
  ret void
}
define internal void @neg_product_body(ptr %thread, ptr %bound, ptr %length) {
  %upper = alloca i32
  %count = ptrtoint ptr %length to i32
  %last = mul i32 %count, %count
  store i32 %last, ptr %upper
  call void @__devicertl_cyclic_for_init_4(ptr null, ptr null, ptr %upper, ptr null)
  ret void
}
