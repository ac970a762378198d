//! Recognises loads that the optimiser may have moved out from under their condition.
//!
//! Such a load can race, or read memory that nobody wrote, without the program being wrong: its value
//! is then unused. The sanitizer passes over them.

use super::llvm::{Opcode, Ordering, Value, ValueKind};

/// How many instructions are followed from a load in search of a use that matters.
const MAX_DEPTH: u32 = 6;

pub fn may_be_speculative(load: Value) -> bool {
    let is_movable = matches!(
        load.ordering(),
        Ordering::LLVMAtomicOrderingNotAtomic | Ordering::LLVMAtomicOrderingUnordered
    ) && !load.is_volatile();
    is_movable && is_always_readable(load.operand(0)) && !is_surely_used(load, MAX_DEPTH)
}

/// Whether the optimiser can know that reading through a pointer is safe.
fn is_always_readable(pointer: Value) -> bool {
    match pointer.kind() {
        ValueKind::LLVMInstructionValueKind => match pointer.opcode() {
            Opcode::LLVMAddrSpaceCast | Opcode::LLVMGetElementPtr => {
                let operands = pointer.operands();
                operands[1..]
                    .iter()
                    .all(|index| index.kind() == ValueKind::LLVMConstantIntValueKind)
                    && is_always_readable(operands[0])
            }
            _ => false,
        },
        _ => true,
    }
}

/// Whether a value has an effect within its own block, whatever other values are.
fn is_surely_used(value: Value, depth: u32) -> bool {
    value
        .users()
        .filter(|user| user.block() == value.block())
        .any(|user| match user.opcode() {
            Opcode::LLVMStore
            | Opcode::LLVMLoad
            | Opcode::LLVMAtomicRMW
            | Opcode::LLVMAtomicCmpXchg => true,
            Opcode::LLVMBr | Opcode::LLVMSwitch | Opcode::LLVMRet => true,
            Opcode::LLVMPHI | Opcode::LLVMFreeze => false,
            Opcode::LLVMSelect if user.operand(0) != value => false,
            Opcode::LLVMCall if !user.callee().name().starts_with("llvm.") => true,
            _ => depth > 0 && is_surely_used(user, depth - 1),
        })
}
