//! Values that do not depend on the thread or on the data that a kernel computes.

use super::call_graph::find_closure;
use crate::ir::{Builder, Opcode, Value};

/// Whether `value` comes from constants, parameters and the addresses of locals alone, through
/// arithmetic, merges, and loads from memory other than a local's. It is then likely to be the same
/// in all lanes of a warp.
pub fn is_likely_uniform(value: Value) -> bool {
    let get_inputs = |it: Value| {
        Vec::from_iter(
            it.operands()
                .filter(|_| it.is_instruction() && !it.is(Opcode::LLVMAlloca)),
        )
    };
    find_closure([value], get_inputs)
        .into_iter()
        .all(|it| match it.source_of(Opcode::LLVMLoad) {
            Some(address) => !address.get_underlying_object().is(Opcode::LLVMAlloca),
            None => !it.is_instruction() || !it.may_access_memory(),
        })
}

/// Part of a plan: computes `value` again with `builder`, from its inputs. Where `substitute` gives a value
/// for one of them, that is used as it is.
pub fn recompute(
    value: Value,
    builder: &Builder,
    substitute: &dyn Fn(Value) -> Option<Value>,
) -> Value {
    if let Some(known) = substitute(value).or((!value.is_instruction()).then_some(value)) {
        return known;
    }
    let operands = Vec::from_iter(
        value
            .operands()
            .map(|it| recompute(it, builder, substitute)),
    );
    let copy = builder.insert_copy(value);
    operands
        .into_iter()
        .enumerate()
        .for_each(|(index, operand)| copy.set_operand(index, operand));
    copy
}
