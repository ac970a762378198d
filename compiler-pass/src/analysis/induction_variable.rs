//! Induction variables that step by a stride, and so could pass their type's limit.

use crate::ir::{Builder, IntPredicate, Opcode, Target, Value};
use abi::entry::IndexType;

/// Part of a plan: makes an increment that passes the limit end the loop. That also keeps LLVM from
/// giving each array a running pointer, which costs more registers than it saves instructions.
pub struct Saturation {
    increments: Vec<Value>,
    /// The loads of a signed variable. It is never negative in the loop, so it can count on as an
    /// unsigned one.
    signed_loads: Vec<Value>,
}

impl Saturation {
    /// `None` unless `increments` are all additions to the value of one variable of `index_type`.
    pub fn find(increments: Vec<Value>, index_type: IndexType) -> Option<Self> {
        let get_variable =
            |sum: &Value| sum.source_of(Opcode::LLVMAdd)?.source_of(Opcode::LLVMLoad);
        let has_index_type =
            |value: &Value| value.get_type().integer_bits() == Some(index_type.bits);
        let variable = get_variable(increments.first()?)?;
        let loads = variable.find_users(Opcode::LLVMLoad);
        let is_uniform = increments
            .iter()
            .all(|it| get_variable(it) == Some(variable))
            && loads.iter().all(has_index_type);
        // No loop gets as far as a 64-bit limit.
        let is_narrow = index_type.bits < u64::BITS;
        is_uniform.then(|| Self {
            increments: if is_narrow { increments } else { Vec::new() },
            signed_loads: if is_narrow && index_type.is_signed {
                loads
            } else {
                Vec::new()
            },
        })
    }

    pub fn apply(self) {
        for increment in self.increments {
            let terms = [increment.operand(0), increment.operand(1)];
            let sum = Builder::before(increment).call_intrinsic(
                "llvm.uadd.sat",
                &[increment.get_type()],
                &terms,
            );
            increment.replace_uses_with(sum);
        }
        self.signed_loads.into_iter().for_each(read_as_unsigned);
    }
}

/// Makes the loop's test unsigned, and no wider than the variable. The loop's body, which scales the
/// variable first, is told that it is in range.
fn read_as_unsigned(load: Value) {
    let find_tests = |value: Value| {
        value
            .find_users(Opcode::LLVMICmp)
            .into_iter()
            .filter(move |test| test.operand(0) == value)
    };
    for test in
        find_tests(load).filter(|test| test.int_predicate() == Some(IntPredicate::LLVMIntSLE))
    {
        test.replace_uses_with(Builder::before(test).compare(
            IntPredicate::LLVMIntULE,
            load,
            test.operand(1),
        ));
    }
    for test in load
        .find_users(Opcode::LLVMSExt)
        .into_iter()
        .flat_map(find_tests)
    {
        let bound = Builder::before(test).cast_integer(test.operand(1), load.get_type());
        test.set_operand(0, load);
        test.set_operand(1, bound);
    }
    // On AMD the zero that then extends the variable would hold a register for the whole loop.
    if load.module().target() == Some(Target::Nvptx) {
        for scaling in load.find_users(Opcode::LLVMMul) {
            let builder = Builder::before(scaling);
            let is_in_range =
                builder.compare(IntPredicate::LLVMIntSGE, load, load.get_type().zero());
            builder.call_intrinsic("llvm.assume", &[], &[is_in_range]);
        }
    }
}
