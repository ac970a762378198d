//! Initializes the runtime in code that a device runs without `__kmpc_target_init`: bare kernels, and
//! constructors and destructors of globals. A function that they call may still need the runtime, if
//! only for a local whose address it takes. Where none does, the call is optimized away.

use crate::ir::{Builder, Function, Value};
use crate::rewrite::{Rejection, Rewrite, Scope, select};
use abi::entry::{BARE_INIT, TARGET_INIT};
use std::ffi::CStr;

/// With debug information, a kernel leaves its code to a function with this suffix.
const DEBUG_SUFFIX: &str = "_debug__";

pub struct InitializeBareKernel {
    start: Value,
}

impl Rewrite for InitializeBareKernel {
    const NAME: &'static CStr = c"devicertl-bare-init";
    const REMARK: &'static str = "the runtime is initialized at the start of this function";
    const IS_OPTIMIZATION: bool = false;
    type Site = Function;

    fn find_sites(scope: Scope) -> Vec<Function> {
        let mut entries = scope.functions();
        entries.retain(|it| it.has_attribute("kernel") && !it.name().ends_with(DEBUG_SUFFIX));
        entries.extend(scope.module.find_initializer_functions());
        entries
    }

    fn find_candidate(entry: Function) -> Result<Self, Rejection> {
        let debug_body = entry
            .module()
            .find_function(&format!("{}{DEBUG_SUFFIX}", entry.name()));
        select(
            debug_body
                .unwrap_or(entry)
                .find_calls(&TARGET_INIT)
                .is_empty(),
        )?;
        let start = entry.find_body_start().ok_or(Rejection::Unrelated)?;
        Ok(Self { start })
    }

    fn apply_plan(self) {
        Builder::before(self.start).call(&BARE_INIT, &[]);
    }
}
