//! Prepares a scratch copy of a function for analysis.

use crate::ir::{Function, Opcode, Value};

/// Bounds the growth where callees are recursive.
const MAX_INLINED_COUNT: usize = 40;

/// Inlines each callee that gets the address of a local, and keeps locals in registers.
pub fn inline_callees(function: Function) {
    let is_inlined = |call: &Value| {
        let is_local = |it: Value| it.get_underlying_object().is(Opcode::LLVMAlloca);
        call.callee()
            .is_some_and(|it| it.has_exact_definition() && !it.has_attribute("noinline"))
            && call.arguments().into_iter().any(is_local)
    };
    for _ in 0..MAX_INLINED_COUNT {
        function.promote_locals();
        let Some(call) = function.instructions().find(is_inlined) else {
            break;
        };
        call.inline();
    }
}
