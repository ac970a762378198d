//! Stops the kernel with a message when `malloc` fails for a caller that cannot cope with null: the
//! `operator new` in clang's headers, and flang's temporaries and allocatable variables.

use crate::ir::{Builder, Call, IntPredicate};
use crate::rewrite::{Rejection, Rewrite, Scope, select};
use abi::entry::{CHECK_ALLOCATION, MALLOC};
use std::ffi::CStr;

const OPERATORS_NEW: [&str; 2] = ["_Znwm", "_Znam"];

pub struct CheckMalloc(Call);

impl Rewrite for CheckMalloc {
    const NAME: &'static CStr = c"devicertl-checked-malloc";
    const REMARK: &'static str = "the kernel stops with a message if this allocation fails";
    const IS_OPTIMIZATION: bool = false;
    type Site = Call;

    fn find_sites(scope: Scope) -> Vec<Call> {
        scope.find_calls(&MALLOC)
    }

    fn find_candidate(malloc: Call) -> Result<Self, Rejection> {
        select(OPERATORS_NEW.contains(&malloc.caller().name()) || malloc.module().is_fortran())?;
        Ok(Self(malloc))
    }

    fn apply_plan(self) {
        let (block, builder) = (*self.0, Builder::after(*self.0));
        // A comparison does not keep LLVM from removing the allocation, as passing the pointer would.
        let has_failed = builder.compare(IntPredicate::LLVMIntEQ, block, block.get_type().zero());
        builder.call(&CHECK_ALLOCATION, &[has_failed, self.0.get("size")]);
    }
}
