//! The reduction callbacks of clang 22 and flang 22 access an array or a structure as if it were aligned
//! to 8 bytes, and NVIDIA's GPUs fault on a misaligned access. This gives that alignment to each private
//! copy, and lowers the claim for a member of the reduction buffer.

use crate::analysis::provenance::find_list_stores;
use crate::ir::{Opcode, Value};
use crate::rewrite::{Rejection, Rewrite, Scope, select};
use abi::entry::{PARALLEL_REDUCE, TEAMS_REDUCE};
use std::ffi::CStr;

const CLAIMED_ALIGNMENT: u32 = 8;

pub enum AlignReductionVariable {
    Local(Value),
    /// A `memcpy`, the position of its argument in the buffer, and that member's alignment.
    Copy(Value, usize, u32),
}

impl Rewrite for AlignReductionVariable {
    const NAME: &'static CStr = c"devicertl-reduction-alignment";
    const REMARK: &'static str = "a reduction variable has the alignment that its accesses claim";
    const IS_OPTIMIZATION: bool = false;
    type Site = Value;

    fn find_sites(scope: Scope) -> Vec<Value> {
        let reductions = [&PARALLEL_REDUCE, &TEAMS_REDUCE]
            .into_iter()
            .flat_map(|it| scope.find_calls(it));
        let stores = reductions
            .filter_map(|it| find_list_stores(it.get("list")))
            .flatten();
        let callbacks = scope
            .functions()
            .into_iter()
            .filter(|it| it.name().starts_with("_omp_reduction_"));
        stores
            .map(|it| it.operand(0).get_underlying_object())
            .chain(callbacks.flat_map(|it| it.instructions()))
            .collect()
    }

    fn find_candidate(site: Value) -> Result<Self, Rejection> {
        if site.is(Opcode::LLVMAlloca) {
            select(
                site.alignment() < CLAIMED_ALIGNMENT
                    && site.get_element_type().is_some_and(|it| it.is_composite()),
            )?;
            return Ok(Self::Local(site));
        }
        select(site.calls_intrinsic("llvm.memcpy."))?;
        let find_member = |position: usize| {
            let address =
                Some(site.operand(position)).filter(|it| it.is(Opcode::LLVMGetElementPtr))?;
            let index = address.operands().nth(2)?.as_integer()?;
            let alignment = site
                .module()
                .get_alignment(*address.get_element_type()?.members().get(index as usize)?);
            (site.get_numeric_attribute(Some(position), "align")? > alignment.into())
                .then_some(Self::Copy(site, position, alignment))
        };
        find_member(0)
            .or_else(|| find_member(1))
            .ok_or(Rejection::Unrelated)
    }

    fn apply_plan(self) {
        match self {
            Self::Local(local) => local.set_alignment(CLAIMED_ALIGNMENT),
            Self::Copy(copy, position, alignment) => {
                copy.set_argument_alignment(position, alignment)
            }
        }
    }
}
