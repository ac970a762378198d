//! Withdraws a `simd` loop's request for vector instructions. A GPU has none, so LLVM would only warn, or
//! unroll the loop at a cost in registers. So would it for the host's copy of a `target` region.

use super::{VECTORIZE_PREFIX, is_simd_latch};
use crate::ir::{Block, Opcode, Target, Value};
use crate::rewrite::{Rejection, Rewrite, Scope, select};
use std::ffi::CStr;

pub struct RemoveVectorHint(Value);

impl Rewrite for RemoveVectorHint {
    const NAME: &'static CStr = c"devicertl-vector-hint";
    const REMARK: &'static str = "the loop no longer asks for vector instructions";
    const IS_OPTIMIZATION: bool = false;
    const TARGETS: &'static [Target] = &[Target::Nvptx, Target::Amdgcn, Target::Host];
    type Site = Value;

    fn find_sites(scope: Scope) -> Vec<Value> {
        scope.find_instructions(is_simd_latch)
    }

    fn find_candidate(branch: Value) -> Result<Self, Rejection> {
        if branch.module().target() == Some(Target::Host) {
            select(
                branch
                    .enclosing_function()
                    .is_some_and(|it| it.name().starts_with(abi::KERNEL_PREFIX)),
            )?;
            // Without the hint, LLVM would not reorder a reduction of reals.
            let mut carried = branch
                .successors()
                .into_iter()
                .flat_map(Block::instructions)
                .filter(|it| it.is(Opcode::LLVMPHI));
            select(carried.all(|it| it.get_type().float_bits().is_none()))?;
        }
        Ok(Self(branch))
    }

    fn apply_plan(self) {
        self.0.remove_loop_hints(VECTORIZE_PREFIX);
    }
}
