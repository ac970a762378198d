;--- pos_histogram
target triple = "nvptx64-nvidia-cuda"
!llvm.module.flags = !{!0}
!0 = !{i32 7, !"openmp-device", i32 51}
%configuration = type { i8, i8, i8, i32, i32, i32, i32, i32, i32 }
@spmd = constant { %configuration } { %configuration { i8 0, i8 0, i8 2, i32 1, i32 128, i32 0, i32 0, i32 0, i32 0 } }
@generic = constant { %configuration } { %configuration { i8 0, i8 0, i8 1, i32 1, i32 128, i32 0, i32 0, i32 0, i32 0 } }

; CHECK: @reduction_copies = internal addrspace(3) global [1 x [50 x i64]]
; CHECK: call void @__devicertl_fill_copy({{.*}}, i32 50, i64 0)
; CHECK: call i64 @get_key()
; CHECK: atomicrmw add {{.*}} syncscope("block") monotonic
; CHECK-NOT: reduce_nowait
; CHECK: call void @__devicertl_combine_copy({{.*}}, i32 100, i32 4, ptr {{.*}}, ptr @combine_element)
; CHECK: atomicrmw add {{.*}} syncscope("device") monotonic
define ptx_kernel void @pos_histogram_kernel(ptr %original) {
  call i32 @__kmpc_target_init(ptr @spmd, ptr null)
  call void @pos_histogram(ptr %original)
  ret void
}
define internal void @pos_histogram(ptr %original) {
entry:
  %team = alloca [100 x i32]
  %own = alloca [100 x i32]
  br label %clear
clear:
  %clear_index = phi i64 [ 0, %entry ], [ %clear_next, %clear ]
  %team_element = getelementptr i32, ptr %team, i64 %clear_index
  %own_element = getelementptr i32, ptr %own, i64 %clear_index
  store i32 0, ptr %team_element
  store i32 0, ptr %own_element
  %clear_next = add i64 %clear_index, 1
  %clear_is_done = icmp eq i64 %clear_next, 100
  br i1 %clear_is_done, label %work, label %clear
work:
  call void @__devicertl_grid_for_init_4(ptr null, ptr null, ptr null, ptr null, i32 1)
  %key = call i64 @get_key()
  %bin = getelementptr i32, ptr %own, i64 %key
  %count = load i32, ptr %bin
  %more = add i32 %count, 1
  store i32 %more, ptr %bin
  call i32 @__kmpc_nvptx_parallel_reduce_nowait_v2(ptr null, i64 400, ptr null, ptr null, ptr null)
  br label %inner
inner:
  %inner_index = phi i64 [ 0, %work ], [ %inner_next, %inner ]
  %inner_to = getelementptr i32, ptr %team, i64 %inner_index
  %inner_from = getelementptr i32, ptr %own, i64 %inner_index
  %inner_old = load i32, ptr %inner_to
  %inner_term = load i32, ptr %inner_from
  %inner_new = add i32 %inner_old, %inner_term
  store i32 %inner_new, ptr %inner_to
  %inner_next = add i64 %inner_index, 1
  %inner_is_done = icmp eq i64 %inner_next, 100
  br i1 %inner_is_done, label %between, label %inner
between:
  call i32 @__kmpc_nvptx_teams_reduce_nowait_v2(ptr null, ptr null, i32 1024, i64 400, ptr null, ptr null, ptr null, ptr null, ptr null, ptr null, ptr null)
  br label %outer
outer:
  %outer_index = phi i64 [ 0, %between ], [ %outer_next, %outer ]
  %outer_to = getelementptr i32, ptr %original, i64 %outer_index
  %outer_from = getelementptr i32, ptr %team, i64 %outer_index
  %outer_old = load i32, ptr %outer_to
  %outer_term = load i32, ptr %outer_from
  %outer_new = add i32 %outer_old, %outer_term
  store i32 %outer_new, ptr %outer_to
  %outer_next = add i64 %outer_index, 1
  %outer_is_done = icmp eq i64 %outer_next, 100
  br i1 %outer_is_done, label %exit, label %outer
exit:
  ret void
}

;--- pos_private_copy
target triple = "nvptx64-nvidia-cuda"
!llvm.module.flags = !{!0}
!0 = !{i32 7, !"openmp-device", i32 51}
%configuration = type { i8, i8, i8, i32, i32, i32, i32, i32, i32 }
@spmd = constant { %configuration } { %configuration { i8 0, i8 0, i8 2, i32 1, i32 128, i32 0, i32 0, i32 0, i32 0 } }
@generic = constant { %configuration } { %configuration { i8 0, i8 0, i8 1, i32 1, i32 128, i32 0, i32 0, i32 0, i32 0 } }

; CHECK: %own = alloca
; CHECK: store i32 %more, ptr %bin
; CHECK: call i32 @__devicertl_reduce_lanes_4u(
define ptx_kernel void @pos_private_copy_kernel(ptr %original) {
  call i32 @__kmpc_target_init(ptr @spmd, ptr null)
  call void @pos_private_copy(ptr %original)
  ret void
}
define internal void @pos_private_copy(ptr %original) {
entry:
  %team = alloca [100 x i32]
  %own = alloca [100 x i32]
  br label %clear
clear:
  %clear_index = phi i64 [ 0, %entry ], [ %clear_next, %clear ]
  %team_element = getelementptr i32, ptr %team, i64 %clear_index
  %own_element = getelementptr i32, ptr %own, i64 %clear_index
  store i32 0, ptr %team_element
  store i32 0, ptr %own_element
  %clear_next = add i64 %clear_index, 1
  %clear_is_done = icmp eq i64 %clear_next, 100
  br i1 %clear_is_done, label %work, label %clear
work:
  call void @__devicertl_grid_for_init_4(ptr null, ptr null, ptr null, ptr null, i32 1)
  %key = call i64 @get_key()
  %bin = getelementptr i32, ptr %own, i64 %key
  %count = load i32, ptr %bin
  %more = add i32 %count, 1
  store i32 %more, ptr %bin
  call void @show(i32 %count)
  call i32 @__kmpc_nvptx_parallel_reduce_nowait_v2(ptr null, i64 400, ptr null, ptr null, ptr null)
  br label %inner
inner:
  %inner_index = phi i64 [ 0, %work ], [ %inner_next, %inner ]
  %inner_to = getelementptr i32, ptr %team, i64 %inner_index
  %inner_from = getelementptr i32, ptr %own, i64 %inner_index
  %inner_old = load i32, ptr %inner_to
  %inner_term = load i32, ptr %inner_from
  %inner_new = add i32 %inner_old, %inner_term
  store i32 %inner_new, ptr %inner_to
  %inner_next = add i64 %inner_index, 1
  %inner_is_done = icmp eq i64 %inner_next, 100
  br i1 %inner_is_done, label %between, label %inner
between:
  call i32 @__kmpc_nvptx_teams_reduce_nowait_v2(ptr null, ptr null, i32 1024, i64 400, ptr null, ptr null, ptr null, ptr null, ptr null, ptr null, ptr null)
  br label %outer
outer:
  %outer_index = phi i64 [ 0, %between ], [ %outer_next, %outer ]
  %outer_to = getelementptr i32, ptr %original, i64 %outer_index
  %outer_from = getelementptr i32, ptr %team, i64 %outer_index
  %outer_old = load i32, ptr %outer_to
  %outer_term = load i32, ptr %outer_from
  %outer_new = add i32 %outer_old, %outer_term
  store i32 %outer_new, ptr %outer_to
  %outer_next = add i64 %outer_index, 1
  %outer_is_done = icmp eq i64 %outer_next, 100
  br i1 %outer_is_done, label %exit, label %outer
exit:
  ret void
}

;--- rejected
target triple = "nvptx64-nvidia-cuda"
!llvm.module.flags = !{!0}
!0 = !{i32 7, !"openmp-device", i32 51}
%configuration = type { i8, i8, i8, i32, i32, i32, i32, i32, i32 }
@spmd = constant { %configuration } { %configuration { i8 0, i8 0, i8 2, i32 1, i32 128, i32 0, i32 0, i32 0, i32 0 } }
@generic = constant { %configuration } { %configuration { i8 0, i8 0, i8 1, i32 1, i32 128, i32 0, i32 0, i32 0, i32 0 } }
; CHECK-NOT: @reduction_copies

; REMARK: the kernel has sequential code
define ptx_kernel void @neg_generic_kernel(ptr %original) {
  call i32 @__kmpc_target_init(ptr @generic, ptr null)
  call void @neg_generic(ptr %original)
  ret void
}
define internal void @neg_generic(ptr %original) {
entry:
  %team = alloca [100 x i32]
  %own = alloca [100 x i32]
  br label %clear
clear:
  %clear_index = phi i64 [ 0, %entry ], [ %clear_next, %clear ]
  %team_element = getelementptr i32, ptr %team, i64 %clear_index
  %own_element = getelementptr i32, ptr %own, i64 %clear_index
  store i32 0, ptr %team_element
  store i32 0, ptr %own_element
  %clear_next = add i64 %clear_index, 1
  %clear_is_done = icmp eq i64 %clear_next, 100
  br i1 %clear_is_done, label %work, label %clear
work:
  call void @__devicertl_grid_for_init_4(ptr null, ptr null, ptr null, ptr null, i32 1)
  %key = call i64 @get_key()
  %bin = getelementptr i32, ptr %own, i64 %key
  %count = load i32, ptr %bin
  %more = add i32 %count, 1
  store i32 %more, ptr %bin
  call i32 @__kmpc_nvptx_parallel_reduce_nowait_v2(ptr null, i64 400, ptr null, ptr null, ptr null)
  br label %inner
inner:
  %inner_index = phi i64 [ 0, %work ], [ %inner_next, %inner ]
  %inner_to = getelementptr i32, ptr %team, i64 %inner_index
  %inner_from = getelementptr i32, ptr %own, i64 %inner_index
  %inner_old = load i32, ptr %inner_to
  %inner_term = load i32, ptr %inner_from
  %inner_new = add i32 %inner_old, %inner_term
  store i32 %inner_new, ptr %inner_to
  %inner_next = add i64 %inner_index, 1
  %inner_is_done = icmp eq i64 %inner_next, 100
  br i1 %inner_is_done, label %between, label %inner
between:
  call i32 @__kmpc_nvptx_teams_reduce_nowait_v2(ptr null, ptr null, i32 1024, i64 400, ptr null, ptr null, ptr null, ptr null, ptr null, ptr null, ptr null)
  br label %outer
outer:
  %outer_index = phi i64 [ 0, %between ], [ %outer_next, %outer ]
  %outer_to = getelementptr i32, ptr %original, i64 %outer_index
  %outer_from = getelementptr i32, ptr %team, i64 %outer_index
  %outer_old = load i32, ptr %outer_to
  %outer_term = load i32, ptr %outer_from
  %outer_new = add i32 %outer_old, %outer_term
  store i32 %outer_new, ptr %outer_to
  %outer_next = add i64 %outer_index, 1
  %outer_is_done = icmp eq i64 %outer_next, 100
  br i1 %outer_is_done, label %exit, label %outer
exit:
  ret void
}

; REMARK: a variable's operation has no atomic form
define ptx_kernel void @neg_product_kernel(ptr %original) {
  call i32 @__kmpc_target_init(ptr @spmd, ptr null)
  call void @neg_product(ptr %original)
  ret void
}
define internal void @neg_product(ptr %original) {
entry:
  %team = alloca [100 x i32]
  %own = alloca [100 x i32]
  br label %clear
clear:
  %clear_index = phi i64 [ 0, %entry ], [ %clear_next, %clear ]
  %team_element = getelementptr i32, ptr %team, i64 %clear_index
  %own_element = getelementptr i32, ptr %own, i64 %clear_index
  store i32 0, ptr %team_element
  store i32 0, ptr %own_element
  %clear_next = add i64 %clear_index, 1
  %clear_is_done = icmp eq i64 %clear_next, 100
  br i1 %clear_is_done, label %work, label %clear
work:
  call void @__devicertl_grid_for_init_4(ptr null, ptr null, ptr null, ptr null, i32 1)
  %key = call i64 @get_key()
  %bin = getelementptr i32, ptr %own, i64 %key
  %count = load i32, ptr %bin
  %more = add i32 %count, 1
  store i32 %more, ptr %bin
  call i32 @__kmpc_nvptx_parallel_reduce_nowait_v2(ptr null, i64 400, ptr null, ptr null, ptr null)
  br label %inner
inner:
  %inner_index = phi i64 [ 0, %work ], [ %inner_next, %inner ]
  %inner_to = getelementptr i32, ptr %team, i64 %inner_index
  %inner_from = getelementptr i32, ptr %own, i64 %inner_index
  %inner_old = load i32, ptr %inner_to
  %inner_term = load i32, ptr %inner_from
  %inner_new = mul i32 %inner_old, %inner_term
  store i32 %inner_new, ptr %inner_to
  %inner_next = add i64 %inner_index, 1
  %inner_is_done = icmp eq i64 %inner_next, 100
  br i1 %inner_is_done, label %between, label %inner
between:
  call i32 @__kmpc_nvptx_teams_reduce_nowait_v2(ptr null, ptr null, i32 1024, i64 400, ptr null, ptr null, ptr null, ptr null, ptr null, ptr null, ptr null)
  br label %outer
outer:
  %outer_index = phi i64 [ 0, %between ], [ %outer_next, %outer ]
  %outer_to = getelementptr i32, ptr %original, i64 %outer_index
  %outer_from = getelementptr i32, ptr %team, i64 %outer_index
  %outer_old = load i32, ptr %outer_to
  %outer_term = load i32, ptr %outer_from
  %outer_new = mul i32 %outer_old, %outer_term
  store i32 %outer_new, ptr %outer_to
  %outer_next = add i64 %outer_index, 1
  %outer_is_done = icmp eq i64 %outer_next, 100
  br i1 %outer_is_done, label %exit, label %outer
exit:
  ret void
}

; REMARK: the threads share a variable of the team
define ptx_kernel void @neg_shared_kernel(ptr %original) {
  call i32 @__kmpc_target_init(ptr @spmd, ptr null)
  call void @neg_shared(ptr %original)
  ret void
}
define internal void @neg_shared(ptr %original) {
entry:
  %team = alloca [100 x i32]
  %own = alloca [100 x i32]
  br label %clear
clear:
  %clear_index = phi i64 [ 0, %entry ], [ %clear_next, %clear ]
  %team_element = getelementptr i32, ptr %team, i64 %clear_index
  %own_element = getelementptr i32, ptr %own, i64 %clear_index
  store i32 0, ptr %team_element
  store i32 0, ptr %own_element
  %clear_next = add i64 %clear_index, 1
  %clear_is_done = icmp eq i64 %clear_next, 100
  br i1 %clear_is_done, label %work, label %clear
work:
  call void @__devicertl_grid_for_init_4(ptr null, ptr null, ptr null, ptr null, i32 1)
  %key = call i64 @get_key()
  %bin = getelementptr i32, ptr %own, i64 %key
  %count = load i32, ptr %bin
  %more = add i32 %count, 1
  store i32 %more, ptr %bin
  call ptr @__devicertl_alloc_team(i64 8)
  call i32 @__kmpc_nvptx_parallel_reduce_nowait_v2(ptr null, i64 400, ptr null, ptr null, ptr null)
  br label %inner
inner:
  %inner_index = phi i64 [ 0, %work ], [ %inner_next, %inner ]
  %inner_to = getelementptr i32, ptr %team, i64 %inner_index
  %inner_from = getelementptr i32, ptr %own, i64 %inner_index
  %inner_old = load i32, ptr %inner_to
  %inner_term = load i32, ptr %inner_from
  %inner_new = add i32 %inner_old, %inner_term
  store i32 %inner_new, ptr %inner_to
  %inner_next = add i64 %inner_index, 1
  %inner_is_done = icmp eq i64 %inner_next, 100
  br i1 %inner_is_done, label %between, label %inner
between:
  call i32 @__kmpc_nvptx_teams_reduce_nowait_v2(ptr null, ptr null, i32 1024, i64 400, ptr null, ptr null, ptr null, ptr null, ptr null, ptr null, ptr null)
  br label %outer
outer:
  %outer_index = phi i64 [ 0, %between ], [ %outer_next, %outer ]
  %outer_to = getelementptr i32, ptr %original, i64 %outer_index
  %outer_from = getelementptr i32, ptr %team, i64 %outer_index
  %outer_old = load i32, ptr %outer_to
  %outer_term = load i32, ptr %outer_from
  %outer_new = add i32 %outer_old, %outer_term
  store i32 %outer_new, ptr %outer_to
  %outer_next = add i64 %outer_index, 1
  %outer_is_done = icmp eq i64 %outer_next, 100
  br i1 %outer_is_done, label %exit, label %outer
exit:
  ret void
}
