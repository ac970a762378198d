//! flang 22 computes a `do` variable from the iteration number with arithmetic that may wrap, so each
//! subscript pays to extend it and to subtract the lower bound. Fortran does not let it wrap.

use crate::ir::{Call, Opcode, Value};
use crate::rewrite::{Rejection, Rewrite, Scope, require};
use abi::entry::FORTRAN;
use std::ffi::CStr;

pub struct BoundLoopVariable(Vec<Value>);

impl Rewrite for BoundLoopVariable {
    const NAME: &'static CStr = c"devicertl-loop-variable";
    const REMARK: &'static str = "the do variable is known not to wrap";
    const IS_OPTIMIZATION: bool = true;
    const IS_FOR_FORTRAN: bool = true;
    type Site = Call;

    fn find_sites(scope: Scope) -> Vec<Call> {
        FORTRAN
            .iter()
            .flat_map(|entry| scope.find_calls(entry))
            .collect()
    }

    fn find_candidate(call: Call) -> Result<Self, Rejection> {
        let body = call.get("body").as_function().ok_or(Rejection::Unrelated)?;
        let index = *body.parameters().first().ok_or(Rejection::Unrelated)?;
        // From a start that is not negative, the iteration number is not negative as a signed number either.
        let is_variable = |sum: &Value| {
            let scaling = sum
                .source_of(Opcode::LLVMAdd)
                .filter(|it| it.is(Opcode::LLVMMul));
            scaling.is_some_and(|it| {
                it.operand(1).as_integer() == Some(1) && is_iteration_number(it.operand(0), index)
            }) && sum.operand(1).as_integer() >= Some(0)
        };
        let variables = Vec::from_iter(body.instructions().filter(is_variable));
        require(
            !variables.is_empty(),
            "the loop does not count up by 1 from a constant that is 0 or more",
        )?;
        Ok(Self(variables))
    }

    fn apply_plan(self) {
        self.0.into_iter().for_each(Value::forbid_signed_wrap);
    }
}

/// Whether `value` is `index`, or the part of it that belongs to one loop of a `collapse` clause.
fn is_iteration_number(value: Value, index: Value) -> bool {
    let dividend = value
        .source_of(Opcode::LLVMURem)
        .or(value.source_of(Opcode::LLVMUDiv));
    value == index || dividend.is_some_and(|it| is_iteration_number(it, index))
}
