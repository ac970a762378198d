//! For NVIDIA, LLVM 22's OpenMPOpt casts each pointer that it can trace to the stack into the local
//! address space. Later passes keep the casts when they replace the stack's object: a constant array by
//! its initializer, or a `byval` argument by the caller's original. `cvta.to.local` then gets a global
//! address. This makes such accesses generic again; the back end infers the space itself where it holds.

use crate::ir::{Builder, Opcode, PRIVATE_SPACE, Target, Value};
use crate::rewrite::{Rejection, Rewrite, Scope, select};
use std::collections::HashMap;
use std::ffi::CStr;

pub struct RemoveLocalCast {
    access: Value,
    operand_index: usize,
}

impl Rewrite for RemoveLocalCast {
    const NAME: &'static CStr = c"devicertl-local-address-space";
    const REMARK: &'static str = "this access no longer assumes that its address is on the stack";
    const IS_OPTIMIZATION: bool = false;
    const TARGETS: &'static [Target] = &[Target::Nvptx];
    type Site = Value;

    fn find_sites(scope: Scope) -> Vec<Value> {
        scope.find_instructions(|it| {
            it.get_address().is_some_and(|(_, address)| {
                address.get_type().address_space() == Some(PRIVATE_SPACE)
            })
        })
    }

    fn find_candidate(access: Value) -> Result<Self, Rejection> {
        let (operand_index, address) = access.get_address().ok_or(Rejection::Unrelated)?;
        select(!address.get_underlying_object().is(Opcode::LLVMAlloca))?;
        Ok(Self {
            access,
            operand_index,
        })
    }

    fn apply_plan(self) {
        let address = self.access.operand(self.operand_index);
        self.access.set_operand(
            self.operand_index,
            make_generic(address, self.access, &mut HashMap::new()),
        );
    }
}

/// Repeats the computation of a local `pointer` without its casts. `user` is where a constant is used.
fn make_generic(pointer: Value, user: Value, phis: &mut HashMap<Value, Value>) -> Value {
    let builder = Builder::before(if pointer.is_instruction() {
        pointer
    } else {
        user
    });
    match (pointer.opcode(), pointer.get_element_type()) {
        (Some(Opcode::LLVMAddrSpaceCast), _) => builder.cast_pointer(pointer.operand(0)),
        (Some(Opcode::LLVMGetElementPtr), Some(element)) => {
            let indices = Vec::from_iter(pointer.operands().skip(1));
            builder.get_element_pointer(
                element,
                make_generic(pointer.operand(0), user, phis),
                &indices,
            )
        }
        (Some(Opcode::LLVMSelect), _) => {
            let [if_true, if_false] =
                [1, 2].map(|index| make_generic(pointer.operand(index), pointer, phis));
            builder.select(pointer.operand(0), if_true, if_false)
        }
        (Some(Opcode::LLVMPHI), _) if phis.contains_key(&pointer) => phis[&pointer],
        (Some(Opcode::LLVMPHI), _) => {
            let phi = builder.phi(builder.module.pointer_type());
            phis.insert(pointer, phi);
            // A block with several edges must have the same value on each.
            let mut values = HashMap::new();
            for (value, block) in pointer.incoming() {
                let generic = *values
                    .entry(block)
                    .or_insert_with(|| make_generic(value, block.terminator(), phis));
                phi.add_incoming(generic, block);
            }
            phi
        }
        // What comes from anywhere else is a local address by its type.
        _ => Builder::before(user).cast_pointer(pointer),
    }
}
