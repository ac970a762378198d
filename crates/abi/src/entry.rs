//! The names and signatures of the entry points that the pass matches or calls.

use Type::{I1, I8, I16, I32, I64, Index, Ptr, Void};

/// An IR type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Type {
    Void,
    I1,
    I8,
    I16,
    I32,
    I64,
    /// A generic pointer.
    Ptr,
    /// An integer of the width of the entry point's [`IndexType`].
    Index,
}

/// The type of a loop's induction variable.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct IndexType {
    pub suffix: &'static str,
    pub bits: u32,
    pub is_signed: bool,
}

impl IndexType {
    pub const ALL: [Self; 4] = [
        Self::new("_4", 32, true),
        Self::new("_4u", 32, false),
        Self::new("_8", 64, true),
        Self::new("_8u", 64, false),
    ];

    const fn new(suffix: &'static str, bits: u32, is_signed: bool) -> Self {
        Self {
            suffix,
            bits,
            is_signed,
        }
    }

    pub const fn get_unsigned(bits: u32) -> Self {
        Self::ALL[if bits == 32 { 1 } else { 3 }]
    }

    /// The bits of the largest value.
    pub const fn max(self) -> u64 {
        u64::MAX >> (u64::BITS - self.bits + self.is_signed as u32)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct EntryPoint {
    pub name: &'static str,
    /// Whether there is one function for each [`IndexType`], whose suffix follows the name.
    pub is_indexed: bool,
    pub parameters: &'static [(&'static str, Type)],
    pub result: Type,
}

impl EntryPoint {
    /// The position of the parameter `name`. Panics if there is none.
    pub fn find_parameter(&self, name: &str) -> usize {
        let position = self.parameters.iter().position(|&(it, _)| it == name);
        position.expect("the entry point has a parameter of this name")
    }
}

macro_rules! entry_points {
    ($list:ident: $($(#[$doc:meta])* $constant:ident = $name:literal $([$indexed:ident])?
        ($($parameter:ident: $type:ident),*) -> $result:ident;)*) => {
        $($(#[$doc])* pub const $constant: EntryPoint = EntryPoint {
            name: $name,
            is_indexed: !stringify!($($indexed)?).is_empty(),
            parameters: &[$((stringify!($parameter), $type)),*],
            result: $result,
        };)*
        pub const $list: &[EntryPoint] = &[$($constant),*];
    };
}

entry_points! { STANDARD:
    TARGET_INIT = "__kmpc_target_init"(environment: Ptr, launch: Ptr) -> I32;
    TARGET_DEINIT = "__kmpc_target_deinit"() -> Void;
    GLOBAL_THREAD_NUM = "__kmpc_global_thread_num"(location: Ptr) -> I32;
    BLOCK_SIZE = "__kmpc_get_hardware_num_threads_in_block"() -> I32;
    THREAD_ID = "__kmpc_get_hardware_thread_id_in_block"() -> I32;
    WARP_SIZE = "__kmpc_get_warp_size"() -> I32;
    ACTIVE_MASK = "__kmpc_warp_active_thread_mask"() -> I64;
    SYNC_WARP = "__kmpc_syncwarp"(mask: I64) -> Void;
    BALLOT = "ompx_ballot_sync"(mask: I64, vote: I32) -> I64;
    LANE_ID = "devicertl_lane"() -> I32;
    LANE_RANK = "devicertl_lane_rank"(mask: I64) -> I32;
    LEADER = "devicertl_leader"(mask: I64) -> I32;
    EXIT_IF_FAILED = "devicertl_exit_if_failed"() -> Void;
    HAS_LOST_LANES = "devicertl_has_lost_lanes"() -> I32;
    SHUFFLE_FROM_32 = "devicertl_shuffle_32"(mask: I64, value: I32, source: I32) -> I32;
    SHUFFLE_FROM_64 = "devicertl_shuffle_64"(mask: I64, value: I64, source: I32) -> I64;
    FLUSH = "__kmpc_flush"(location: Ptr) -> Void;
    PARALLEL = "__kmpc_parallel_60"(location: Ptr, thread: I32, condition: I32, num_threads: I32, proc_bind: I32,
        body: Ptr, wrapper: Ptr, captures: Ptr, capture_count: I64, strict: I32) -> Void;
    BARRIER = "__kmpc_barrier"(location: Ptr, thread: I32) -> Void;
    GET_CAPTURES = "__kmpc_get_shared_variables"(captures: Ptr) -> Void;
    ALLOC_SHARED = "__kmpc_alloc_shared"(size: I64) -> Ptr;
    FREE_SHARED = "__kmpc_free_shared"(frame: Ptr, size: I64) -> Void;

    FOR_INIT = "__kmpc_for_static_init"[indexed](location: Ptr, thread: I32, schedule: I32, is_last: Ptr,
        lower: Ptr, upper: Ptr, stride: Ptr, step: Index, chunk: Index) -> Void;
    FOR_FINI = "__kmpc_for_static_fini"(location: Ptr, thread: I32) -> Void;
    DISTRIBUTE_INIT = "__kmpc_distribute_static_init"[indexed](location: Ptr, thread: I32, schedule: I32,
        is_last: Ptr, lower: Ptr, upper: Ptr, stride: Ptr, step: Index, chunk: Index) -> Void;
    DISTRIBUTE_FINI = "__kmpc_distribute_static_fini"(location: Ptr, thread: I32) -> Void;
    DISPATCH_INIT = "__kmpc_dispatch_init"[indexed](location: Ptr, thread: I32, schedule: I32, lower: Index,
        upper: Index, step: Index, chunk: Index) -> Void;
    DISPATCH_NEXT = "__kmpc_dispatch_next"[indexed](location: Ptr, thread: I32, is_last: Ptr, lower: Ptr,
        upper: Ptr, stride: Ptr) -> I32;
    DOACROSS_INIT = "__kmpc_doacross_init"(location: Ptr, thread: I32, dimension_count: I32, dimensions: Ptr) -> Void;

    SHUFFLE_32 = "__kmpc_shuffle_int32"(value: I32, control: I16, width: I16) -> I32;
    PARALLEL_REDUCE = "__kmpc_nvptx_parallel_reduce_nowait_v2"(location: Ptr, size: I64, list: Ptr, shuffle: Ptr,
        copy_between_warps: Ptr) -> I32;
    REDUCTION_BUFFER = "__kmpc_reduction_get_fixed_buffer"() -> Ptr;
    TEAMS_REDUCE = "__kmpc_nvptx_teams_reduce_nowait_v2"(location: Ptr, buffer: Ptr, record_count: I32, size: I64,
        list: Ptr, shuffle: Ptr, copy_between_warps: Ptr, store: Ptr, combine_into_record: Ptr, load: Ptr,
        combine_into_list: Ptr) -> I32;
    COPYPRIVATE = "__kmpc_copyprivate"(location: Ptr, thread: I32, list_size: I64, list: Ptr, assign: Ptr,
        is_source: I32) -> Void;

    TASK_ALLOC = "__kmpc_omp_task_alloc"(location: Ptr, thread: I32, flags: I32, size: I64, shareds_size: I64,
        routine: Ptr) -> Ptr;
    IN_FINAL = "omp_in_final"() -> I32;

    CRITICAL = "__kmpc_critical"(location: Ptr, thread: I32, lock: Ptr) -> Void;
    CRITICAL_WITH_HINT = "__kmpc_critical_with_hint"(location: Ptr, thread: I32, lock: Ptr, hint: I32) -> Void;
    END_CRITICAL = "__kmpc_end_critical"(location: Ptr, thread: I32, lock: Ptr) -> Void;
    SET_LOCK = "omp_set_lock"(lock: Ptr) -> Void;
    TEST_LOCK = "omp_test_lock"(lock: Ptr) -> I32;
    UNSET_LOCK = "omp_unset_lock"(lock: Ptr) -> Void;
    SET_NEST_LOCK = "omp_set_nest_lock"(lock: Ptr) -> Void;
    TEST_NEST_LOCK = "omp_test_nest_lock"(lock: Ptr) -> I32;
    UNSET_NEST_LOCK = "omp_unset_nest_lock"(lock: Ptr) -> Void;
    GUARD_ACQUIRE = "__cxa_guard_acquire"(guard: Ptr) -> I32;
    GUARD_RELEASE = "__cxa_guard_release"(guard: Ptr) -> Void;

    MALLOC = "malloc"(size: I64) -> Ptr;
    FREE = "free"(block: Ptr) -> Void;
    INDIRECT_LOOKUP = "__llvm_omp_indirect_call_lookup"(function: Ptr) -> Ptr;
}

entry_points! { DEDICATED:
    /// Initializes the runtime in a kernel or constructor that does not call [`TARGET_INIT`].
    BARE_INIT = "__devicertl_bare_init"() -> Void;

    /// Starts a loop whose induction variable steps by the size of the grid, and saturates. Only as
    /// many teams are active as leave each thread `min_iterations`, a power of two.
    GRID_FOR_INIT = "__devicertl_grid_for_init"[indexed](is_last: Ptr, lower: Ptr, upper: Ptr, stride: Ptr,
        min_iterations: I32) -> Void;
    /// The `distribute` level of that loop. Returns the number of active teams.
    GRID_DISTRIBUTE_INIT = "__devicertl_grid_distribute_init"[indexed](is_last: Ptr, lower: Ptr, upper: Ptr,
        stride: Ptr, min_iterations: I32) -> I32;
    /// Gives each team one block of iterations, whose length is a multiple of `chunk`.
    BLOCK_DISTRIBUTE_INIT = "__devicertl_block_distribute_init"[indexed](is_last: Ptr, lower: Ptr, upper: Ptr,
        stride: Ptr, chunk: Index) -> Void;
    /// Starts a loop whose induction variable steps by the size of the team, and saturates.
    CYCLIC_FOR_INIT = "__devicertl_cyclic_for_init"[indexed](is_last: Ptr, lower: Ptr, upper: Ptr, stride: Ptr) -> Void;
    /// Starts a static loop in a team of one thread.
    SOLO_FOR_INIT = "__devicertl_solo_for_init"[indexed](is_last: Ptr, lower: Ptr, upper: Ptr, stride: Ptr,
        schedule: I32, chunk: Index) -> Void;
    /// Assigns the iterations of a `teams loop` round-robin to all threads of the grid.
    TEAMS_LOOP_INIT = "__devicertl_teams_loop_init"[indexed](is_last: Ptr, lower: Ptr, upper: Ptr, stride: Ptr) -> Void;

    /// Make the code between them a parallel region of all the threads of an SPMD kernel's block.
    ENTER_BLOCK_REGION = "__devicertl_enter_block_region"() -> Void;
    LEAVE_BLOCK_REGION = "__devicertl_leave_block_region"() -> Void;
    /// Make the code between them a nested region of the calling thread.
    ENTER_NESTED = "__devicertl_enter_nested"() -> I32;
    LEAVE_NESTED = "__devicertl_leave_nested"(outer_nesting: I32) -> Void;
    /// A heap block for a team of an SPMD kernel. All its threads call these together.
    ALLOC_TEAM = "__devicertl_alloc_team"(size: I64) -> Ptr;
    FREE_TEAM = "__devicertl_free_team"(block: Ptr) -> Void;

    /// [`TEAMS_REDUCE`] over the first `active_team_count` teams. The others return 0.
    ACTIVE_TEAMS_REDUCE = "__devicertl_active_teams_reduce"(active_team_count: I32, buffer: Ptr, record_count: I32,
        size: I64, list: Ptr, shuffle: Ptr, store: Ptr, combine_into_record: Ptr, load: Ptr,
        combine_into_list: Ptr) -> I32;

    /// Fills a team's copies of a reduction's array with `pattern`, and waits for the block.
    FILL_COPY = "__devicertl_fill_copy"(copies: Ptr, word_count: I32, pattern: I64) -> Void;
    /// Waits for the block, then calls `combine` with the address of each element in the original and in the copy.
    COMBINE_COPY = "__devicertl_combine_copy"(copy: Ptr, element_count: I32, element_size: I32, original: Ptr, combine: Ptr) -> Void;
    /// Waits for the block, then puts the sum of its warps' copies of reals at `offset` in the team's record.
    STORE_RECORD = "__devicertl_store_record"(copies: Ptr, element_count: I32, element_size: I32, offset: I32, record_size: I32) -> Void;
    /// Returns whether this team is the last to have stored its record.
    FINISH_TEAM = "__devicertl_finish_team"() -> I1;
    /// If `is_final`, adds what all teams have stored to the original.
    ADD_RECORDS = "__devicertl_add_records"(original: Ptr, element_count: I32, element_size: I32, offset: I32, record_size: I32,
        is_final: I1) -> Void;

    /// The lanes of `mask` in the caller's aligned segment of `width` lanes.
    GET_SEGMENT = "__devicertl_get_segment"(mask: I64, width: I32) -> I64;
    /// Combines the values of each segment, for all its lanes. `combine` takes and returns such values.
    REDUCE_LANES = "__devicertl_reduce_lanes"[indexed](mask: I64, width: I32, value: Index, combine: Ptr) -> Index;
    /// Whether the addresses of the lanes of `mask` are too far apart to coalesce.
    IS_SCATTERED = "__devicertl_is_scattered"(mask: I64, address: Ptr) -> I1;
    /// Whether `address` is on the caller's stack.
    IS_PRIVATE = "__devicertl_is_private"(address: Ptr) -> I1;

    /// [`COPYPRIVATE`] with the size of each variable in bytes, or 0 where it is unknown.
    SIZED_COPYPRIVATE = "__devicertl_copyprivate"(variable_count: I64, list: Ptr, sizes: Ptr, assign: Ptr,
        is_source: I32) -> Void;
    /// Records whether a task of a `taskloop` has found the loop to have no iterations.
    SET_TASKLOOP_EMPTY = "__devicertl_set_taskloop_empty"(descriptor: Ptr, is_empty: I1) -> Void;
    /// [`IN_FINAL`], under a name that OpenMPOpt does not know.
    TASK_IS_FINAL = "__devicertl_task_is_final"() -> I32;
    /// Stops the kernel if a request for `size` bytes of heap `has_failed`.
    CHECK_ALLOCATION = "__devicertl_check_allocation"(has_failed: I1, size: I64) -> Void;

    /// Records the stack pointer at the start of a kernel that calls [`CHECK_STACK`].
    MARK_STACK_BASE = "__devicertl_mark_stack_base"() -> Void;
    /// Stops the kernel unless the stack has room for `required_size` more bytes. The image has asked
    /// the driver for `reserved_size` bytes.
    CHECK_STACK = "__devicertl_check_stack"(required_size: I64, reserved_size: I64) -> Void;
}

/// Those that the threads of a team, or the lanes of a warp, must reach at the same call.
pub const COLLECTIVE: &[EntryPoint] = &[
    FILL_COPY,
    COMBINE_COPY,
    STORE_RECORD,
    FINISH_TEAM,
    ACTIVE_MASK,
    SYNC_WARP,
    BALLOT,
    SHUFFLE_FROM_32,
    SHUFFLE_FROM_64,
    REDUCE_LANES,
    IS_SCATTERED,
    PARALLEL_REDUCE,
    BARE_INIT,
    ENTER_BLOCK_REGION,
    LEAVE_BLOCK_REGION,
    ALLOC_TEAM,
    FREE_TEAM,
    ACTIVE_TEAMS_REDUCE,
    SIZED_COPYPRIVATE,
];

entry_points! { FORTRAN:
    /// flang's loops, which call `body` with an index and `argument`.
    FOR_LOOP = "__kmpc_for_static_loop"[indexed](location: Ptr, body: Ptr, argument: Ptr, trip_count: Index,
        thread_count: Index, chunk: Index, flags: I8) -> Void;
    DISTRIBUTE_LOOP = "__kmpc_distribute_static_loop"[indexed](location: Ptr, body: Ptr, argument: Ptr,
        trip_count: Index, team_chunk: Index, flags: I8) -> Void;
    COMBINED_LOOP = "__kmpc_distribute_for_static_loop"[indexed](location: Ptr, body: Ptr, argument: Ptr,
        trip_count: Index, thread_count: Index, team_chunk: Index, chunk: Index, flags: I8) -> Void;
}

entry_points! { SUPPORT:
    /// States a loop's clauses at the start of its body. A schedule of 0 stands for no clause. The
    /// wrapper of flang adds these calls, and the pass removes them.
    LOOP_CLAUSES = "__devicertl_loop_clauses"(team_schedule: I64, team_chunk: I64, schedule: I64, chunk: I64,
        is_nowait: I64) -> Void;
    /// flang's loops with those clauses.
    SCHEDULED_FOR_LOOP = "__devicertl_for_loop"[indexed](body: Ptr, argument: Ptr, trip_count: Index,
        schedule: I64, chunk: I64, is_nowait: I64) -> Void;
    SCHEDULED_DISTRIBUTE_LOOP = "__devicertl_distribute_loop"[indexed](body: Ptr, argument: Ptr,
        trip_count: Index, team_schedule: I64, team_chunk: I64) -> Void;
    SCHEDULED_COMBINED_LOOP = "__devicertl_combined_loop"[indexed](body: Ptr, argument: Ptr, trip_count: Index,
        team_schedule: I64, team_chunk: I64, schedule: I64, chunk: I64) -> Void;
    /// A combined loop in a region of the whole block, with a grid-wide stride.
    GRID_LOOP = "__devicertl_grid_loop"[indexed](body: Ptr, argument: Ptr, trip_count: Index) -> Void;

    /// A heap copy of a descriptor and its data if `is_source`, or else `descriptor` itself.
    TAKE_SNAPSHOT = "__devicertl_take_snapshot"(descriptor: Ptr, is_source: I32) -> Ptr;
    FREE_SNAPSHOT = "__devicertl_free_snapshot"(snapshot: Ptr, is_source: I32) -> Void;

    /// The callbacks of a reduction whose `count` variables are as `table` says. `copy` has room for their
    /// values, and `copy_list` for their addresses. `operation` is a `RecordOperation`.
    EXCHANGE_LIST = "__devicertl_exchange_list"(table: Ptr, count: I64, combine: Ptr, list: Ptr, copy: Ptr,
        copy_list: Ptr, control: I16, action: I16) -> Void;
    ACCESS_RECORD = "__devicertl_access_record"(table: Ptr, count: I64, combine: Ptr, list: Ptr, copy: Ptr,
        copy_list: Ptr, operation: I32) -> Void;
}

entry_points! { HOST:
    /// libomptarget's kernel launch.
    TARGET_KERNEL = "__tgt_target_kernel"(location: Ptr, device: I64, team_count: I32, thread_limit: I32,
        kernel: Ptr, arguments: Ptr) -> I32;
    /// The host library's replacement for it. `state` is the kernel's `KernelState`, or null.
    LAUNCH_KERNEL = "__devicertl_launch_kernel"(location: Ptr, device: I64, team_count: I32, thread_limit: I32,
        kernel: Ptr, arguments: Ptr, state: Ptr) -> I32;
    /// Enclose each call of libomptarget that enters or exits a data region. `kind` is a `MappingKind`.
    BEGIN_MAPPING = "__devicertl_begin_mapping"(kind: I32, count: I32, addresses: Ptr, sizes: Ptr, types: Ptr,
        mappers: Ptr) -> Void;
    END_MAPPING = "__devicertl_end_mapping"() -> Void;
}
