//! LLVM 22's AMD link gives addresses only to the shared variables that some kernel can reach, and does
//! so again in the back end. There it takes inline assembly for a call of any function whose address is
//! taken, such as a region's wrapper that has been inlined, and aborts if one has a variable left over.
//! No kernel runs that code, so this removes those variables.

use crate::ir::{SHARED_SPACE, Target, Value};
use crate::rewrite::{Rejection, Rewrite, Scope, select};
use std::ffi::CStr;

/// Starts the names of the structures into which the link packs shared variables.
const LOWERED_PREFIX: &str = "llvm.amdgcn.";

pub struct RemoveUnloweredShared(Value);

impl Rewrite for RemoveUnloweredShared {
    const NAME: &'static CStr = c"devicertl-unlowered-shared";
    const REMARK: &'static str = "a shared variable that no kernel reaches is removed";
    const IS_OPTIMIZATION: bool = false;
    const TARGETS: &'static [Target] = &[Target::Amdgcn];
    type Site = Value;

    fn find_sites(scope: Scope) -> Vec<Value> {
        let shared = scope
            .module
            .variables()
            .filter(|it| it.get_type().address_space() == Some(SHARED_SPACE));
        let (lowered, others): (Vec<Value>, Vec<Value>) =
            shared.partition(|it| it.name().starts_with(LOWERED_PREFIX));
        if lowered.is_empty() {
            Vec::new()
        } else {
            others
        }
    }

    fn find_candidate(variable: Value) -> Result<Self, Rejection> {
        // Dynamic shared memory is a declaration, and gets its address later.
        select(variable.has_local_linkage())?;
        Ok(Self(variable))
    }

    fn apply_plan(self) {
        self.0.replace_uses_with(self.0.get_type().poison());
        self.0.erase();
    }
}
