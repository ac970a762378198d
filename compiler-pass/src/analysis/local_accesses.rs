//! What optimized code does with the address of a local.

use super::call_graph::find_closure;
use crate::ir::{Opcode, Value};

/// The instructions that use an address within `local`, other than comparisons, lifetime markers and
/// those that compute another such address. `None` if one is merged with a foreign pointer.
pub fn find_local_accesses(local: Value) -> Option<Vec<Value>> {
    let is_merge = |it: Value| it.is(Opcode::LLVMPHI) || it.is(Opcode::LLVMSelect);
    let derive = |address: Value| {
        Vec::from_iter(
            address
                .users()
                .into_iter()
                .filter(|&it| is_merge(it) || it.get_base() == Some(address)),
        )
    };
    let addresses = find_closure([local], derive);
    let mut merged = addresses
        .iter()
        .filter(|&&it| is_merge(it))
        .flat_map(|it| it.operands());
    let is_access = |it: &Value| {
        !addresses.contains(it) && !it.is(Opcode::LLVMICmp) && !it.calls_intrinsic("llvm.lifetime.")
    };
    // In the function's order, so that the output does not depend on hashing.
    let users = std::collections::HashSet::<Value>::from_iter(
        addresses.iter().flat_map(|it| it.users()).filter(is_access),
    );
    let accesses = local
        .enclosing_function()?
        .instructions()
        .filter(|it| users.contains(it));
    merged
        .all(|it| it.get_type().address_space().is_none() || addresses.contains(&it))
        .then(|| accesses.collect())
}
