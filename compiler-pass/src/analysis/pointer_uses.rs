//! What unoptimized code does through a pointer, in its own function and in those that it reaches.

use super::control_flow::find_following;
use super::provenance::{SpillSlot, find_list_element, find_variable_uses};
use super::regions::{FIRST_CAPTURE, get_body};
use crate::ir::{Call, Opcode, Value};
use abi::entry::{PARALLEL, PARALLEL_REDUCE};
use std::collections::HashSet;

pub struct Access {
    pub instruction: Value,
    /// Also set where the pointer escapes from this analysis.
    pub may_write: bool,
    /// Whether it is part of the code that adds a region's reduction result to the original.
    pub combines_reduction: bool,
}

pub fn find_accesses(pointer: Value) -> Vec<Access> {
    let mut accesses = Vec::new();
    let (mut seen, mut pending) = (HashSet::new(), vec![(pointer, false)]);
    while let Some((pointer, in_combiner)) = pending.pop() {
        if !seen.insert((pointer, in_combiner)) {
            continue;
        }
        let reductions = pointer
            .enclosing_function()
            .map(|it| it.find_calls(&PARALLEL_REDUCE));
        let combiners: HashSet<Value> = reductions
            .into_iter()
            .flatten()
            .flat_map(find_combining_code)
            .collect();
        for user in pointer.users() {
            let combines_reduction = in_combiner || combiners.contains(&user);
            match find_aliases(user, pointer) {
                Some(aliases) => {
                    pending.extend(aliases.into_iter().map(|it| (it, combines_reduction)))
                }
                None => accesses.push(Access {
                    instruction: user,
                    may_write: !only_reads(user, pointer),
                    combines_reduction,
                }),
            }
        }
    }
    accesses
}

/// The values through which `user` passes `pointer` on, if it does nothing else with it.
fn find_aliases(user: Value, pointer: Value) -> Option<Vec<Value>> {
    match user.opcode()? {
        Opcode::LLVMAddrSpaceCast
        | Opcode::LLVMGetElementPtr
        | Opcode::LLVMPHI
        | Opcode::LLVMSelect => Some(vec![user]),
        Opcode::LLVMICmp => Some(Vec::new()),
        Opcode::LLVMRet => Some(user.enclosing_function()?.find_direct_calls()),
        Opcode::LLVMStore if user.operand(1) != pointer => {
            let spilled = SpillSlot::recognize(user.operand(1)).map(|slot| slot.loads);
            spilled.or_else(|| find_captured_parameter(user).map(|it| vec![it]))
        }
        _ if user.calls_intrinsic("llvm.lifetime.") => Some(Vec::new()),
        _ => {
            let parameters = user
                .callee()
                .filter(|it| it.has_exact_definition())?
                .parameters();
            let positions = user
                .arguments()
                .into_iter()
                .enumerate()
                .filter(|&(_, it)| it == pointer);
            positions
                .map(|(position, _)| parameters.get(position).copied())
                .collect()
        }
    }
}

/// The parameter of a region's body that receives what `store` puts in the list of captures.
pub fn find_captured_parameter(store: Value) -> Option<Value> {
    let (list, index) = find_list_element(store)?;
    let region = find_variable_uses(list)
        .into_iter()
        .find_map(|(user, _)| Call::recognize(user, &PARALLEL))?;
    get_body(region)?
        .parameters()
        .get(FIRST_CAPTURE + index)
        .copied()
}

fn only_reads(user: Value, pointer: Value) -> bool {
    let is_copy = user.calls_intrinsic("llvm.memcpy.") || user.calls_intrinsic("llvm.memmove.");
    user.is(Opcode::LLVMLoad) || (is_copy && user.operand(0) != pointer)
}

/// The instructions that run only where `reduce` returns 1.
pub fn find_combining_code(reduce: Call) -> HashSet<Value> {
    let branch = reduce
        .users()
        .into_iter()
        .flat_map(|test| test.find_users(Opcode::LLVMBr))
        .next();
    let Some(&[combiner, after]) = branch.map(Value::successors).as_deref() else {
        return HashSet::new();
    };
    let mut code = find_following([combiner.first()], |it| it == after.first());
    code.remove(&after.first());
    code.insert(combiner.first());
    code
}
