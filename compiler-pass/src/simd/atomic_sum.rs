//! Adds up a warp's terms before an `atomic` addition of reals to one variable, so that one lane makes it. Both
//! back ends do that for integers.

use super::{combine_atomic, is_sequential_kernel};
use crate::analysis::operation::Operation;
use crate::analysis::regions::RegionBodies;
use crate::analysis::uniformity::is_likely_uniform;
use crate::ir::{AtomicOperation, Function, Opcode, Ordering, Value};
use crate::rewrite::{Rejection, Rewrite, Scope, require, select};
use std::ffi::CStr;

pub struct CombineAtomicSum(Value);

impl Rewrite for CombineAtomicSum {
    const NAME: &'static CStr = c"devicertl-atomic-sum";
    const REMARK: &'static str = "one lane makes the atomic addition for its warp";
    const IS_OPTIMIZATION: bool = true;
    type Site = Value;

    fn find_sites(scope: Scope) -> Vec<Value> {
        // OpenMPOpt may run sequential code on all threads, and its atomic operations on one.
        let bodies = RegionBodies::new(scope);
        let is_parallel =
            |&it: &Function| bodies.contains(it) || (it.is_kernel() && !is_sequential_kernel(it));
        let instructions = scope
            .functions()
            .into_iter()
            .filter(is_parallel)
            .flat_map(Function::instructions);
        instructions
            .filter(|it| it.get_atomic_operation() == Some(AtomicOperation::LLVMAtomicRMWBinOpFAdd))
            .collect()
    }

    fn find_candidate(update: Value) -> Result<Self, Rejection> {
        select(update.get_type().float_bits().is_some() && is_likely_uniform(update.operand(0)))?;
        require(update.users().is_empty(), "the old value is used")?;
        require(
            update.ordering() == Some(Ordering::LLVMAtomicOrderingMonotonic)
                && !update.is_volatile(),
            "the update orders other accesses",
        )?;
        Ok(Self(update))
    }

    fn apply_plan(self) {
        combine_atomic(self.0, Operation::Binary(Opcode::LLVMFAdd));
    }
}
