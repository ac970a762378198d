//! clang 22 takes a local that other threads may reach from `__kmpc_alloc_shared`, which aligns to 16
//! bytes, whatever alignment the variable has. Its accesses still show that, so this pads the frame and
//! rounds the address.

use crate::analysis::pointer_uses::find_accesses;
use crate::ir::{Builder, Call, Opcode, Value};
use crate::rewrite::{Rejection, Rewrite, Scope, select};
use abi::entry::{ALLOC_SHARED, FREE_SHARED};
use std::ffi::CStr;

const FRAME_ALIGNMENT: u64 = 16;

pub struct AlignSharedLocal {
    allocation: Call,
    alignment: u64,
}

/// The largest alignment that an access claims, or that a call claims for an argument within `object`.
fn get_claimed_alignment(instruction: Value, object: Value) -> u64 {
    let positions = instruction
        .arguments()
        .into_iter()
        .enumerate()
        .filter(|(_, it)| it.get_underlying_object() == object);
    let claims = positions
        .filter_map(|(position, _)| instruction.get_numeric_attribute(Some(position), "align"));
    let is_address = instruction
        .get_address()
        .is_some_and(|(index, address)| index == 0 || address.get_underlying_object() == object);
    claims
        .chain(is_address.then(|| instruction.alignment().into()))
        .max()
        .unwrap_or(0)
}

impl Rewrite for AlignSharedLocal {
    const NAME: &'static CStr = c"devicertl-overaligned-local";
    const REMARK: &'static str = "a shared local keeps its alignment of more than 16 bytes";
    const IS_OPTIMIZATION: bool = false;
    type Site = Call;

    fn find_sites(scope: Scope) -> Vec<Call> {
        scope.find_calls(&ALLOC_SHARED)
    }

    fn find_candidate(allocation: Call) -> Result<Self, Rejection> {
        let accesses = find_accesses(*allocation)
            .into_iter()
            .map(|it| it.instruction);
        let claims = accesses
            .chain(allocation.users())
            .map(|it| get_claimed_alignment(it, *allocation));
        let alignment = claims.max().unwrap_or(0);
        select(alignment > FRAME_ALIGNMENT)?;
        Ok(Self {
            allocation,
            alignment,
        })
    }

    fn apply_plan(self) {
        let (frame, builder) = (*self.allocation, Builder::after(*self.allocation));
        let padding = builder.integer(64, self.alignment - FRAME_ALIGNMENT);
        let add_padding = |call: Call| {
            call.set(
                "size",
                Builder::before(*call).binary(Opcode::LLVMAdd, call.get("size"), padding),
            )
        };
        let users = frame.users();
        let last_start =
            builder.get_element_pointer(builder.module.integer_type(8), frame, &[padding]);
        let mask = builder.integer(64, self.alignment.wrapping_neg());
        let aligned = builder.call_intrinsic(
            "llvm.ptrmask",
            &[frame.get_type(), mask.get_type()],
            &[last_start, mask],
        );
        add_padding(self.allocation);
        for user in users {
            match Call::recognize(user, &FREE_SHARED) {
                Some(free) => add_padding(free),
                None => user.replace_operand(frame, aligned),
            }
        }
    }
}
