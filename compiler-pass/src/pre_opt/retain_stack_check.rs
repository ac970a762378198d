//! Keeps the runtime's stack check in the link. Only at its end is it known where to call it, and
//! before that the linker drops what nothing names.

use crate::ir::Module;
use crate::rewrite::{Rejection, Rewrite, Scope, select};
use abi::entry::{CHECK_STACK, EntryPoint, IndexType, MARK_STACK_BASE};
use std::ffi::CStr;

pub const STACK_ENTRY_POINTS: [&EntryPoint; 2] = [&CHECK_STACK, &MARK_STACK_BASE];

pub struct RetainStackCheck(Module);

impl Rewrite for RetainStackCheck {
    const NAME: &'static CStr = c"devicertl-retain-stack-check";
    const REMARK: &'static str = "the link keeps the stack check";
    const IS_OPTIMIZATION: bool = false;
    type Site = Module;

    fn find_sites(scope: Scope) -> Vec<Module> {
        vec![scope.module]
    }

    fn find_candidate(module: Module) -> Result<Self, Rejection> {
        select(
            module.functions().any(|it| it.is_kernel())
                || !module.find_initializer_functions().is_empty(),
        )?;
        Ok(Self(module))
    }

    fn apply_plan(self) {
        for entry in STACK_ENTRY_POINTS {
            self.0.declare(entry, IndexType::ALL[0]).set_retained(true);
        }
    }
}
