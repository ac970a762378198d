//! Operations that every target has and that Rust cannot spell. The finishing step supplies them as
//! LLVM IR. It also gives `core`'s atomics and fences device scope, except the `SeqCst` ones.

unsafe extern "C" {
    /// Makes earlier writes visible to the threads of the block that then acquire.
    #[link_name = "primitive_team_release"]
    pub safe fn team_release();
    #[link_name = "primitive_team_acquire"]
    pub safe fn team_acquire();
    /// Both at once.
    #[link_name = "primitive_team_fence"]
    pub safe fn team_fence();
    /// Orders memory, sequentially consistently, among the threads of the device.
    #[link_name = "primitive_flush"]
    pub safe fn flush();

    /// A load that may race with [`store_unordered`], yet that the optimiser can fold.
    ///
    /// # Safety
    /// `word` must be in shared memory.
    #[link_name = "primitive_load_unordered"]
    pub fn load_unordered(word: *const u32) -> u32;
    /// # Safety
    /// `word` must be in shared memory.
    #[link_name = "primitive_store_unordered"]
    pub fn store_unordered(word: *mut u32, value: u32);

    /// # Safety
    /// `word` must be in shared memory.
    #[link_name = "primitive_load_unordered_pointer"]
    pub fn load_unordered_pointer(word: *const *const u8) -> *const u8;
    /// # Safety
    /// `word` must be in shared memory.
    #[link_name = "primitive_store_unordered_pointer"]
    pub fn store_unordered_pointer(word: *mut *const u8, value: *const u8);

    /// Emits nothing, and tells LLVM that threads communicate here. OpenMPOpt takes only calls for
    /// synchronization, and AMD's back end keeps using the scalar cache across a fence.
    #[link_name = "primitive_sync_point"]
    pub safe fn sync_point();

    /// The low half of the stack pointer.
    #[link_name = "primitive_stack_pointer"]
    pub safe fn get_stack_pointer() -> u32;
    /// Frees the whole stack for one last call, on a target where a frame may already be past its end.
    ///
    /// # Safety
    /// The caller must not return, or use its locals again.
    #[link_name = "primitive_discard_stack"]
    pub fn discard_stack();

    /// Looks like an aligned barrier to the optimiser, and does nothing.
    ///
    /// # Safety
    /// Must stand between two volatile accesses or warp syncs, so that no real barrier is deleted
    /// in its favour.
    #[link_name = "primitive_mock_barrier"]
    pub fn mock_barrier();
    /// The same bits, or else some fixed ones if LLVM regards `value` as undefined.
    #[link_name = "primitive_freeze"]
    pub safe fn freeze(value: u32) -> u32;
    /// Keeps a function from being seen as pure.
    #[link_name = "primitive_side_effect"]
    pub safe fn side_effect();

    /// The start of the shared memory that the launch asked for.
    #[link_name = "primitive_dynamic_shared"]
    pub safe fn dynamic_shared() -> *mut u8;
    /// Shows the RPC client to the host, which then starts its server. A program in which no such
    /// call survives pays nothing for it.
    #[link_name = "primitive_request_rpc_server"]
    pub safe fn request_rpc_server();
}
