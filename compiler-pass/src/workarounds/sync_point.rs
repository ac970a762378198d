//! LLVM 22's OpenMPOpt takes only calls for synchronization. Between two barriers it assumes that threads
//! cannot communicate, so it deletes a store to a team's variable that another thread waits for, and
//! folds that thread's load. This puts a sync point after each atomic access or fence that may do so.

use crate::ir::{Builder, Opcode, Ordering, Value};
use crate::rewrite::{Rejection, Rewrite, Scope, select};
use std::ffi::CStr;

pub struct MarkSyncPoint(Value);

impl Rewrite for MarkSyncPoint {
    const NAME: &'static CStr = c"devicertl-sync-point";
    const REMARK: &'static str = "the optimizer treats this atomic operation as synchronization";
    const IS_OPTIMIZATION: bool = false;
    type Site = Value;

    fn find_sites(scope: Scope) -> Vec<Value> {
        scope.find_instructions(|it| {
            it.ordering()
                .is_some_and(|it| it != Ordering::LLVMAtomicOrderingUnordered)
        })
    }

    fn find_candidate(atomic: Value) -> Result<Self, Rejection> {
        // A relaxed update orders nothing, and LLVM never folds its result.
        let is_update = atomic.is(Opcode::LLVMAtomicRMW) || atomic.is(Opcode::LLVMAtomicCmpXchg);
        select(!(is_update && atomic.ordering() == Some(Ordering::LLVMAtomicOrderingMonotonic)))?;
        select(atomic.next().and_then(Value::get_assembly).is_none())?;
        Ok(Self(atomic))
    }

    fn apply_plan(self) {
        Builder::after(self.0).sync_point();
    }
}
