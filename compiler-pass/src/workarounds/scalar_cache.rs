//! LLVM 22's AMD back end reads memory through the scalar cache if it sees no store that may precede the
//! load in the same kernel. It ignores fences and barriers in that, though an acquire does not invalidate
//! the scalar cache. A sync point counts as such a store.

use crate::ir::{Builder, Opcode, Ordering, Target, Value};
use crate::link::barrier_elimination::is_aligned_barrier;
use crate::rewrite::{Rejection, Rewrite, Scope, select};
use std::ffi::CStr;

pub struct BypassScalarCache(Value);

impl Rewrite for BypassScalarCache {
    const NAME: &'static CStr = c"devicertl-scalar-cache";
    const REMARK: &'static str = "loads after this fence do not use the scalar cache";
    const IS_OPTIMIZATION: bool = false;
    const TARGETS: &'static [Target] = &[Target::Amdgcn];
    type Site = Value;

    fn find_sites(scope: Scope) -> Vec<Value> {
        scope.find_instructions(|it| {
            it.is(Opcode::LLVMFence) && it.ordering() != Some(Ordering::LLVMAtomicOrderingRelease)
        })
    }

    fn find_candidate(fence: Value) -> Result<Self, Rejection> {
        // Where all threads come the same way, the back end does see the others' stores.
        let follows_common_path =
            |it: Value| is_aligned_barrier(it) || it.calls_intrinsic("llvm.amdgcn.wave.barrier");
        select(
            !fence.has_scope("wavefront") && !fence.previous().is_some_and(follows_common_path),
        )?;
        select(fence.next().and_then(Value::get_assembly).is_none())?;
        Ok(Self(fence))
    }

    fn apply_plan(self) {
        Builder::after(self.0).sync_point();
    }
}
