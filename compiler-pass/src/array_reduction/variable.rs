//! The variables of a reduction across teams, as an [`InlinedCopy`] shows them.
//!
//! ```text
//! team[..] = identity; own[..] = identity
//! loop: own[index] += term
//! parallel_reduce(); team[..] += own[..]
//! teams_reduce(); original[..] += team[..]
//! ```

use super::inlined_copy::InlinedCopy;
use crate::analysis::call_graph::find_closure;
use crate::analysis::control_flow::{Dominators, find_following};
use crate::analysis::local_accesses::find_local_accesses;
use crate::analysis::operation::{Accumulation, Operation};
use crate::analysis::uniformity::is_likely_uniform;
use crate::ir::{Call, GENERIC_SPACE, Opcode, Type, Value};
use crate::rewrite::{Rejection, require};
use abi::entry::{CYCLIC_FOR_INIT, DISPATCH_INIT, EntryPoint, FOR_INIT, GRID_FOR_INIT};

const LOOP_STARTS: &[EntryPoint] = &[GRID_FOR_INIT, CYCLIC_FOR_INIT, FOR_INIT, DISPATCH_INIT];
/// Up to this size, each thread keeps its own array if all lanes update the same elements together.
const MAX_PRIVATE_SIZE: u64 = 4 << 10;

/// `*address = *address + terms`, for any operation.
pub struct Update {
    pub load: Value,
    pub store: Value,
    pub accumulation: Accumulation,
}

impl Update {
    fn recognize(store: Value) -> Option<Self> {
        let (result, address) = (store.source_of(Opcode::LLVMStore)?, store.operand(1));
        let earlier = std::iter::successors(store.previous(), |it| it.previous());
        let load = earlier
            .take_while(|it| !it.may_write_memory())
            .filter(|it| it.source_of(Opcode::LLVMLoad) == Some(address))
            .last()?;
        let is_plain = [load, store]
            .iter()
            .all(|it| it.ordering().is_none() && !it.is_volatile());
        let accumulation =
            Accumulation::recognize(load, result, |user| user == store).filter(|_| is_plain)?;
        Some(Self {
            load,
            store,
            accumulation,
        })
    }

    /// The load of an array's element, if that is all that the update adds.
    fn find_term(&self) -> Option<Value> {
        let mut operands = self.store.operand(0).operands();
        operands
            .find(|&it| it != self.load && it.is(Opcode::LLVMLoad))
            .filter(|it| it.users().len() == 1 && self.accumulation.members.len() == 2)
    }
}

/// A local array that starts as the identity, is only updated, and is read only to pass it on.
pub struct PrivateArray {
    pub local: Value,
    pub initializations: Vec<Value>,
    pub updates: Vec<Update>,
}

impl PrivateArray {
    /// `outgoing` passes it on.
    fn recognize(copy: &InlinedCopy, dominators: &Dominators, outgoing: &Update) -> Option<Self> {
        let (term, operation) = (outgoing.find_term()?, outgoing.accumulation.operation);
        let locals = copy
            .function
            .instructions()
            .filter(|it| it.is(Opcode::LLVMAlloca));
        let (local, accesses) = locals
            .filter_map(|it| Some((it, find_local_accesses(it)?)))
            .find(|(_, it)| it.contains(&term))?;
        let is_generic = |it: Value| it.get_type().address_space() == Some(GENERIC_SPACE);
        let is_cast =
            |it: Value| it.is(Opcode::LLVMAddrSpaceCast) || it.calls_intrinsic("llvm.lifetime.");
        (local.get_static_size().is_some()
            && (is_generic(local) || local.users().into_iter().all(is_cast)))
        .then_some(())?;

        let starts = Vec::from_iter(
            copy.function
                .instructions()
                .filter(|&it| Call::recognize_any(it, LOOP_STARTS).is_some()),
        );
        let is_initialization = |store: &Value| {
            let is_identity = |value: Value| match operation {
                Operation::Binary(Opcode::LLVMFAdd) => value.is_zero(),
                _ => {
                    value.as_integer().is_some()
                        && value
                            == value
                                .get_type()
                                .constant(operation.get_identity_bits(value.get_type()))
                }
            };
            let is_early = !starts.is_empty()
                && !starts
                    .iter()
                    .any(|&start| dominators.dominates(start, *store));
            store.source_of(Opcode::LLVMStore).is_some_and(is_identity) && is_early
        };
        let (initializations, others): (Vec<_>, Vec<_>) =
            accesses.into_iter().partition(is_initialization);
        let updates = Vec::from_iter(others.iter().filter_map(|&it| Update::recognize(it)));
        let is_same = |it: &Update| {
            it.accumulation.operation == operation && it.load.get_type() == term.get_type()
        };
        let is_known = |&access: &Value| {
            access == term
                || updates
                    .iter()
                    .any(|it| it.load == access || it.store == access)
        };
        let is_valid = !initializations.is_empty()
            && updates.iter().all(is_same)
            && others.iter().all(is_known);
        is_valid.then_some(Self {
            local,
            initializations,
            updates,
        })
    }

    pub fn get_size(&self) -> u64 {
        self.local.get_static_size().unwrap_or(0)
    }
}

pub struct Variable {
    pub operation: Operation,
    pub element: Type,
    pub element_count: u64,
    /// The update of the original, or of each of its elements.
    pub result: Update,
    /// None for a scalar. Then the team's array, and the thread's unless that is to stay.
    pub arrays: Vec<PrivateArray>,
}

impl Variable {
    pub fn find_all(copy: &InlinedCopy, dominators: &Dominators) -> Result<Vec<Self>, Rejection> {
        let ending = find_following([*copy.teams_reduce], |_| false);
        let writes = copy
            .function
            .instructions()
            .filter(|it| ending.contains(it) && it.may_write_memory());
        // The calls of the runtime that follow do nothing for a reduction.
        let stores = writes.filter(|it| {
            !it.callee()
                .is_some_and(|it| it.is_declaration() && !it.is_intrinsic())
        });
        stores
            .map(|store| Self::recognize(copy, dominators, store))
            .collect()
    }

    fn recognize(
        copy: &InlinedCopy,
        dominators: &Dominators,
        store: Value,
    ) -> Result<Self, Rejection> {
        let result =
            Update::recognize(store).filter(|it| it.accumulation.operation.get_atomic().is_some());
        let result = result.ok_or(Rejection::Missed(
            "a variable's operation has no atomic form",
        ))?;
        let (operation, element) = (result.accumulation.operation, result.load.get_type());
        let element_size = store.module().get_size(element);
        require(
            element_size >= size_of::<u32>() as u64,
            "a variable's elements are smaller than 4 bytes",
        )?;
        let inputs = find_closure([store.operand(1)], |it| {
            Vec::from_iter(it.operands().filter(|_| it.is_instruction()))
        });
        let is_in_loop = |it: &Value| it.is(Opcode::LLVMPHI);
        let is_recomputable = |it: &Value| match is_in_loop(it) {
            true => it.incoming().len() == 2 && find_first_value(*it, dominators).is_some(),
            false => {
                !it.is(Opcode::LLVMAlloca)
                    && (!it.is_instruction() || it.is(Opcode::LLVMLoad) || !it.may_access_memory())
            }
        };
        require(
            inputs.iter().all(is_recomputable),
            "a variable's address is not known when the construct starts",
        )?;
        if !inputs.iter().any(is_in_loop) {
            return Ok(Self {
                operation,
                element,
                element_count: 1,
                result,
                arrays: Vec::new(),
            });
        }

        let team = PrivateArray::recognize(copy, dominators, &result)
            .ok_or(Rejection::Missed("the team's array is not only updated"))?;
        let own = match &team.updates[..] {
            [update] if dominators.dominates(*copy.parallel_reduce, update.store) => {
                PrivateArray::recognize(copy, dominators, update)
            }
            _ => None,
        };
        let is_dense = |own: &PrivateArray| {
            own.get_size() <= MAX_PRIVATE_SIZE
                && own
                    .updates
                    .iter()
                    .all(|it| is_likely_uniform(it.store.operand(1)))
        };
        let own = own.filter(|own| own.get_size() == team.get_size() && !is_dense(own));
        Ok(Self {
            operation,
            element,
            element_count: team.get_size() / element_size,
            result,
            arrays: [team].into_iter().chain(own).collect(),
        })
    }

    pub fn get_size(&self) -> u64 {
        self.element_count * self.result.store.module().get_size(self.element)
    }

    /// The updates that remain, and become atomic.
    pub fn get_updates(&self) -> &[Update] {
        self.arrays
            .last()
            .map_or(std::slice::from_ref(&self.result), |it| &it.updates)
    }
}

/// The value with which the loop of `phi` starts.
pub fn find_first_value(phi: Value, dominators: &Dominators) -> Option<Value> {
    let mut entering = phi
        .incoming()
        .into_iter()
        .filter(|(_, block)| !dominators.dominates(phi, block.terminator()));
    entering
        .next()
        .filter(|_| entering.next().is_none())
        .map(|it| it.0)
}
