//! Records how many iterations the regions of a `teams distribute` kernel have, so that the host library can
//! launch teams that are no wider. The record is only a hint: any number of threads gives the right result.

use crate::analysis::call_graph::find_closure;
use crate::analysis::kernel::Kernel;
use crate::analysis::provenance::find_parameter_position;
use crate::analysis::regions::{FIRST_CAPTURE, get_body, has_whole_block};
use crate::ir::{Call, Function, Opcode, Value};
use crate::rewrite::{Rejection, Rewrite, Scope, require, select};
use abi::entry::{CYCLIC_FOR_INIT, DISTRIBUTE_INIT, PARALLEL};
use std::ffi::CStr;

/// Bounds the search through variables that hold each other's addresses.
const MAX_DEPTH: u32 = 6;

#[derive(Clone, Copy, PartialEq)]
enum Length {
    Constant(u32),
    /// The position of one of the kernel's parameters.
    Parameter(u32),
}

pub struct RecordRowLength {
    kernel: Kernel,
    length: Length,
}

impl Rewrite for RecordRowLength {
    const NAME: &'static CStr = c"devicertl-row-length";
    const REMARK: &'static str = "a team is no wider than its rows";
    const IS_OPTIMIZATION: bool = true;
    type Site = Function;

    fn find_sites(scope: Scope) -> Vec<Function> {
        scope.kernels()
    }

    fn find_candidate(function: Function) -> Result<Self, Rejection> {
        let kernel = Kernel::recognize(function)
            .filter(|it| !it.is_spmd())
            .ok_or(Rejection::Unrelated)?;
        let regions = function.find_calls(&PARALLEL);
        select(!regions.is_empty() && !function.find_calls(&DISTRIBUTE_INIT).is_empty())?;
        require(
            regions.iter().copied().all(has_whole_block),
            "a region has a num_threads or if clause",
        )?;
        let merge = |first: Option<Length>, second: Option<Length>| match (first?, second?) {
            (Length::Constant(first), Length::Constant(second)) => {
                Some(Length::Constant(first.max(second)))
            }
            (first, second) => Some(first).filter(|&it| it == second),
        };
        let length = regions.into_iter().map(find_length).reduce(merge).flatten();
        let length = length.ok_or(Rejection::Missed(
            "the regions are not loops that constants, or one of the kernel's scalars, bound",
        ))?;
        Ok(Self { kernel, length })
    }

    fn apply_plan(self) {
        self.kernel.update_record(|record| match self.length {
            Length::Constant(length) => record.row_length = length,
            Length::Parameter(position) => record.row_parameter = position,
        });
    }
}

fn find_length(region: Call) -> Option<Length> {
    use Opcode::*;
    let init = get_body(region)?.find_only_call(&CYCLIC_FOR_INIT)?;
    let earlier = std::iter::successors(init.previous(), |it| it.previous());
    let upper = earlier
        .filter(|it| it.is(LLVMStore))
        .find(|it| locate(it.operand(1)) == locate(init.get("upper")))?
        .operand(0);
    if let Some(upper) = upper.as_integer() {
        return Some(Length::Constant(u32::try_from(upper).ok()?.checked_add(1)?));
    }
    let get_inputs = |value: Value| match value.opcode() {
        Some(LLVMAdd) if value.operand(1).as_integer().is_some_and(|it| it <= 0) => {
            vec![value.operand(0)]
        }
        Some(LLVMAnd) if value.operand(1).is_constant() => vec![value.operand(0)],
        Some(LLVMTrunc | LLVMSExt | LLVMZExt | LLVMPtrToInt | LLVMIntToPtr | LLVMFreeze) => {
            vec![value.operand(0)]
        }
        _ if value.calls_intrinsic("llvm.smax.") => vec![value.operand(0)],
        _ => Vec::from_iter(find_source(region, value, MAX_DEPTH)),
    };
    let parameter = find_closure([upper], get_inputs)
        .into_iter()
        .find(|it| it.is_argument() && it.enclosing_function() == Some(region.caller()))?;
    Some(Length::Parameter(find_parameter_position(parameter)? as u32))
}

/// What the kernel has captured for a parameter of the region's body, or has stored for a load.
fn find_source(region: Call, value: Value, depth: u32) -> Option<Value> {
    let (mut variable, mut offset) = match value.source_of(Opcode::LLVMLoad) {
        Some(address) => locate(address),
        None => {
            let position = find_parameter_position(value)
                .filter(|_| value.enclosing_function() == get_body(region))?;
            (
                locate(region.get("captures")).0,
                (position.checked_sub(FIRST_CAPTURE)? * size_of::<u64>()) as i64,
            )
        }
    };
    if let Some((base, more)) = find_source(region, variable, depth.checked_sub(1)?).map(locate) {
        (variable, offset) = (base, offset + more);
    }
    let mut stores = region
        .caller()
        .instructions()
        .filter(|it| it.is(Opcode::LLVMStore));
    Some(
        stores
            .find(|it| locate(it.operand(1)) == (variable, offset))?
            .operand(0),
    )
}

/// An address as a pointer and a constant number of bytes.
fn locate(address: Value) -> (Value, i64) {
    let address = address.strip_casts();
    let is_in_bytes = address.is(Opcode::LLVMGetElementPtr)
        && address.get_element_type().and_then(|it| it.integer_bits()) == Some(8);
    match is_in_bytes
        .then(|| address.operand(1).as_integer())
        .flatten()
    {
        Some(offset) => {
            let (base, more) = locate(address.operand(0));
            (base, offset + more)
        }
        None => (address, 0),
    }
}
