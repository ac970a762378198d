//! The code that clang emits around the call that starts a static loop.
//!
//! ```text
//! init(&is_last, &lower, &upper, &stride)
//! for each chunk:
//!     for (iv = lower; iv <= upper; iv += 1) body
//!     lower += stride; upper += stride
//! ```

use crate::ir::{Builder, Call, Opcode, Value};
use abi::entry::{BLOCK_SIZE, DOACROSS_INIT, EntryPoint};
use abi::schedule::{DISTRIBUTE_CHUNKED, STATIC_CHUNKED};

/// Whether a `for` loop is assigned round-robin in chunks of one, as it is by default on a GPU.
pub fn is_cyclic(init: Call) -> bool {
    init.get("schedule").as_integer() == Some(STATIC_CHUNKED.into())
        && init.get("chunk").as_integer() == Some(1)
        && init.caller().find_calls(&DOACROSS_INIT).is_empty()
}

/// Whether a `distribute` loop's chunk is the block size, which clang uses only if there is no clause.
pub fn has_default_schedule(distribute: Call) -> bool {
    let chunk = distribute.get("chunk");
    let narrow = chunk
        .source_of(Opcode::LLVMSExt)
        .or(chunk.source_of(Opcode::LLVMZExt));
    distribute.get("schedule").as_integer() == Some(DISTRIBUTE_CHUNKED.into())
        && Call::recognize(narrow.unwrap_or(chunk), &BLOCK_SIZE).is_some()
}

/// The additions that use the stride which `init` returns.
pub fn find_stride_additions(init: Call) -> Vec<Value> {
    let loads = init.get("stride").find_users(Opcode::LLVMLoad).into_iter();
    loads
        .flat_map(|load| load.find_users(Opcode::LLVMAdd))
        .collect()
}

/// The one store that moves `bound`, which is "lower" or "upper", on to the next chunk.
pub fn find_advance(init: Call, bound: &str) -> Option<Value> {
    let stores = find_stride_additions(init)
        .into_iter()
        .flat_map(|sum| sum.find_users(Opcode::LLVMStore));
    let [store] =
        *Vec::from_iter(stores.filter(|store| store.operand(1) == init.get(bound))).as_array()?;
    (store.operand(0).get_type().integer_bits() == Some(init.index_type.bits)).then_some(store)
}

/// The variable that starts each chunk at its lower bound.
pub fn find_induction_variable(init: Call) -> Option<Value> {
    let loads = init.get("lower").find_users(Opcode::LLVMLoad).into_iter();
    let mut variables = Vec::from_iter(
        loads
            .flat_map(|load| load.find_users(Opcode::LLVMStore))
            .map(|store| store.operand(1)),
    );
    variables.dedup();
    variables.as_array().map(|&[variable]| variable)
}

/// The additions in `variable = variable + 1`.
pub fn find_unit_increments(variable: Value) -> Vec<Value> {
    let is_increment = |sum: &Value| {
        let term = sum
            .source_of(Opcode::LLVMAdd)
            .and_then(|term| term.source_of(Opcode::LLVMLoad));
        term == Some(variable) && sum.operand(1).as_integer() == Some(1)
    };
    let stores = variable.find_users(Opcode::LLVMStore).into_iter();
    stores
        .map(|store| store.operand(0))
        .filter(is_increment)
        .collect()
}

/// Part of a plan: makes the advance of the lower bound go past the end of any loop.
pub fn end_after_first_chunk(init: Call, lower_advance: Value) {
    let index_type = lower_advance.operand(0).get_type();
    lower_advance.set_operand(0, index_type.constant(init.index_type.max()));
}

/// Part of a plan: replaces `init` with a call of `entry` on the loop's variables and `more_arguments`.
pub fn replace_init(init: Call, entry: &EntryPoint, more_arguments: &[Value]) {
    let variables = ["is_last", "lower", "upper", "stride"].map(|name| init.get(name));
    Builder::before(*init).call_indexed(
        entry,
        init.index_type,
        &[&variables, more_arguments].concat(),
    );
    init.erase();
}
