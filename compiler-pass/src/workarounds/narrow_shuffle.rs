//! clang 22 and flang 22 widen a 1- or 2-byte piece of a reduction variable to shuffle it, and then store
//! all four bytes, past the variable's end. That breaks reductions over `short`, `_Float16`, byte arrays
//! and structures whose size is not a multiple of 4. This truncates the value before the store.

use crate::ir::{Builder, Call, Opcode, Value};
use crate::rewrite::{Rejection, Rewrite, Scope, select};
use abi::entry::SHUFFLE_32;
use std::ffi::CStr;

pub struct TruncateShuffle {
    /// The load of the piece that is sent.
    piece: Value,
    stores: Vec<Value>,
}

impl Rewrite for TruncateShuffle {
    const NAME: &'static CStr = c"devicertl-narrow-shuffle";
    const REMARK: &'static str =
        "a narrow piece of a reduction variable is stored at its own width";
    const IS_OPTIMIZATION: bool = false;
    type Site = Call;

    fn find_sites(scope: Scope) -> Vec<Call> {
        scope.find_calls(&SHUFFLE_32)
    }

    fn find_candidate(shuffle: Call) -> Result<Self, Rejection> {
        // A program may call the entry point itself, and store the result as it likes.
        select(
            shuffle
                .caller()
                .name()
                .starts_with("_omp_reduction_shuffle_and_reduce_func"),
        )?;
        let piece = shuffle
            .get("value")
            .source_of(Opcode::LLVMSExt)
            .filter(|it| it.is(Opcode::LLVMLoad));
        let (piece, stores) = (
            piece.ok_or(Rejection::Unrelated)?,
            shuffle.find_users(Opcode::LLVMStore),
        );
        select(!stores.is_empty())?;
        Ok(Self { piece, stores })
    }

    fn apply_plan(self) {
        for store in self.stores {
            store.set_operand(
                0,
                Builder::before(store).cast_integer(store.operand(0), self.piece.get_type()),
            );
            store.set_alignment(1);
        }
    }
}
