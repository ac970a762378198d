//! clang 22 has the host build the table of `indirect` functions, but emits no look-up in it, so a call
//! through a host's pointer jumps to a host address. Any file may make such a call. The link removes
//! the look-ups if the table is empty.

use crate::ir::{Builder, Call, Value};
use crate::rewrite::{Rejection, Rewrite, Scope, select};
use abi::entry::INDIRECT_LOOKUP;
use std::ffi::CStr;

pub struct TranslateIndirectCall {
    call: Value,
    callee: Value,
}

impl Rewrite for TranslateIndirectCall {
    const NAME: &'static CStr = c"devicertl-indirect-call";
    const REMARK: &'static str = "a host function's address is translated before this call";
    const IS_OPTIMIZATION: bool = false;
    type Site = Value;

    fn find_sites(scope: Scope) -> Vec<Value> {
        scope.find_instructions(Value::is_indirect_call)
    }

    fn find_candidate(call: Value) -> Result<Self, Rejection> {
        let callee = call.called_operand().ok_or(Rejection::Unrelated)?;
        let is_translated = Call::recognize(callee, &INDIRECT_LOOKUP).is_some();
        select(
            !callee.is_constant()
                && !is_translated
                && callee.get_type() == call.module().pointer_type(),
        )?;
        Ok(Self { call, callee })
    }

    fn apply_plan(self) {
        self.call
            .set_called_operand(Builder::before(self.call).call(&INDIRECT_LOOKUP, &[self.callee]));
    }
}
