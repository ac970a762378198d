//! On AMD, the sizes of the grid are loaded from the kernel's implicit arguments. LLVM forgets that those
//! are readable when it merges two calls for their address, and then leaves such a load in its loop.

use super::find_linked_kernels;
use crate::analysis::control_flow::find_following;
use crate::ir::{Opcode, Value};
use crate::rewrite::{Rejection, Rewrite, Scope, select};
use std::ffi::CStr;

const IMPLICIT_ARGUMENTS: &str = "llvm.amdgcn.implicitarg.ptr";

/// The load, then what computes its address.
pub struct HoistGridSize(Vec<Value>);

impl Rewrite for HoistGridSize {
    const NAME: &'static CStr = c"devicertl-hoist-grid-size";
    const REMARK: &'static str = "a size of the grid is loaded once, when the kernel starts";
    const IS_OPTIMIZATION: bool = true;
    type Site = Value;

    fn find_sites(scope: Scope) -> Vec<Value> {
        let reads_argument = |it: &Value| {
            it.source_of(Opcode::LLVMLoad).is_some_and(|it| {
                it.get_underlying_object()
                    .calls_intrinsic(IMPLICIT_ARGUMENTS)
            })
        };
        find_linked_kernels(scope)
            .into_iter()
            .flat_map(|it| it.instructions())
            .filter(reads_argument)
            .collect()
    }

    fn find_candidate(load: Value) -> Result<Self, Rejection> {
        select(load.block() != load.enclosing_function().and_then(|it| it.blocks().next()))?;
        let addresses = Vec::from_iter(std::iter::successors(Some(load.operand(0)), |it| {
            it.get_base()
        }));
        select(
            addresses
                .iter()
                .all(|it| it.operands().skip(1).all(Value::is_constant)),
        )?;
        select(find_following([load], |_| false).contains(&load))?;
        Ok(Self([load].into_iter().chain(addresses).collect()))
    }

    fn apply_plan(self) {
        let kernel = self.0[0]
            .enclosing_function()
            .expect("a load is in a function");
        for instruction in self.0 {
            if let Some(start) = kernel.find_body_start().filter(|&it| it != instruction) {
                instruction.move_before(start);
            }
        }
    }
}
