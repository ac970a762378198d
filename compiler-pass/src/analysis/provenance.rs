//! Where a value comes from in unoptimized code, which keeps every variable in memory.

use crate::ir::{Function, Opcode, Value};

/// The instructions that use a local's address, seen through casts and without lifetime markers, each
/// with the form of the address that it uses.
pub fn find_variable_uses(address: Value) -> Vec<(Value, Value)> {
    let expand = |user: Value| match user.is(Opcode::LLVMAddrSpaceCast) {
        true => find_variable_uses(user),
        false => {
            Vec::from_iter((!user.calls_intrinsic("llvm.lifetime.")).then_some((user, address)))
        }
    };
    address.users().into_iter().flat_map(expand).collect()
}

/// A local that is written once and otherwise only read, such as a parameter's.
pub struct SpillSlot {
    pub value: Value,
    pub loads: Vec<Value>,
}

impl SpillSlot {
    pub fn recognize(address: Value) -> Option<Self> {
        let slot = Some(address.strip_casts()).filter(|it| it.is(Opcode::LLVMAlloca))?;
        let (loads, others): (Vec<_>, Vec<_>) = find_variable_uses(slot)
            .into_iter()
            .partition(|(user, _)| user.is(Opcode::LLVMLoad));
        let [(store, address)] = *others.as_array()?;
        let value = store
            .source_of(Opcode::LLVMStore)
            .filter(|&value| value != address)?;
        let loads = Vec::from_iter(loads.into_iter().map(|(load, _)| load));
        loads
            .iter()
            .all(|load| load.get_type() == value.get_type())
            .then_some(Self { value, loads })
    }
}

/// The value without its casts and its trips through spill slots.
pub fn resolve_spills(value: Value) -> Value {
    let unspill = |value: &Value| {
        Some(
            SpillSlot::recognize(value.source_of(Opcode::LLVMLoad)?)?
                .value
                .strip_casts(),
        )
    };
    // A variable may be initialized with itself.
    std::iter::successors(Some(value.strip_casts()), unspill)
        .take(16)
        .last()
        .unwrap_or(value)
}

/// The call of a function that has no other use.
pub fn find_only_caller(function: Function) -> Option<Value> {
    let [call] = *function.users().as_array()?;
    (function.has_local_linkage() && call.callee() == Some(function)).then_some(call)
}

/// The position of an argument among its function's parameters.
pub fn find_parameter_position(argument: Value) -> Option<usize> {
    let function = argument
        .enclosing_function()
        .filter(|_| argument.is_argument())?;
    function.parameters().iter().position(|&it| it == argument)
}

/// [`resolve_spills`], continued in the caller where a function has only one.
pub fn find_origin(value: Value) -> Value {
    let find_in_caller = |&argument: &Value| {
        let position = find_parameter_position(argument)?;
        let call = find_only_caller(argument.enclosing_function()?)?;
        call.arguments().get(position).map(|&it| resolve_spills(it))
    };
    std::iter::successors(Some(resolve_spills(value)), find_in_caller)
        .take(16)
        .last()
        .unwrap_or(value)
}

/// The index of the element of a local array of pointers that `store` writes, with that array.
pub fn find_list_element(store: Value) -> Option<(Value, usize)> {
    let element = store
        .get_address()
        .filter(|_| store.is(Opcode::LLVMStore))?
        .1;
    let [list, first, index] = *Vec::from_iter(element.operands()).as_array()?;
    let is_element = element.is(Opcode::LLVMGetElementPtr) && first.is_zero();
    is_element.then_some((list.strip_casts(), index.as_integer()? as usize))
}

/// The stores that fill a local list of captured or reduced variables, in the order of its elements.
pub fn find_list_stores(list: Value) -> Option<Vec<Value>> {
    let list = Some(list.strip_casts()).filter(|it| it.is(Opcode::LLVMAlloca))?;
    let elements = find_variable_uses(list).into_iter().map(|(user, _)| user);
    let stores = elements.flat_map(|element| element.find_users(Opcode::LLVMStore));
    let mut stores =
        Vec::from_iter(stores.filter_map(|store| {
            Some((find_list_element(store).filter(|it| it.0 == list)?.1, store))
        }));
    stores.sort();
    let is_complete = stores
        .iter()
        .enumerate()
        .all(|(position, &(index, _))| position == index);
    is_complete.then(|| stores.into_iter().map(|(_, store)| store).collect())
}

/// The stores to the members of a local structure or array, each with its member's index.
pub fn find_member_stores(aggregate: Value) -> Vec<(usize, Value)> {
    let find_stores = |(user, address): (Value, Value)| match user.is(Opcode::LLVMGetElementPtr) {
        true => {
            let index = user
                .operands()
                .last()
                .and_then(Value::as_integer)
                .unwrap_or(0) as usize;
            let stores = user.find_users(Opcode::LLVMStore).into_iter();
            stores
                .filter(|store| store.operand(1) == user)
                .map(|store| (index, store))
                .collect()
        }
        false => Vec::from_iter(
            (user.is(Opcode::LLVMStore) && user.operand(1) == address).then_some((0, user)),
        ),
    };
    find_variable_uses(aggregate.strip_casts())
        .into_iter()
        .flat_map(find_stores)
        .collect()
}
