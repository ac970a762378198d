//! flang 22 marks a `teams distribute` kernel as SPMDized but guards nothing in it, so every thread runs its
//! sequential code. This makes it a generic-mode kernel, as clang's is, for OpenMPOpt to SPMDize.
//!
//! It also gathers the sequential code of each generic-mode kernel in one function, where later rewrites
//! see which locals its regions share.

use crate::analysis::kernel::Kernel;
use crate::ir::{Function, Opcode, Value};
use crate::rewrite::{Rejection, Rewrite, Scope, select};
use abi::entry::SCHEDULED_DISTRIBUTE_LOOP;
use abi::layout::Mode;
use std::ffi::CStr;

pub struct FlattenGenericKernel {
    kernel: Kernel,
    user_code: Value,
}

impl Rewrite for FlattenGenericKernel {
    const NAME: &'static CStr = c"devicertl-generic-kernel";
    const REMARK: &'static str = "one thread of each team runs the sequential code";
    const IS_OPTIMIZATION: bool = false;
    const IS_FOR_FORTRAN: bool = true;
    type Site = Function;

    fn find_sites(scope: Scope) -> Vec<Function> {
        scope.kernels()
    }

    fn find_candidate(function: Function) -> Result<Self, Rejection> {
        let kernel = Kernel::recognize(function).ok_or(Rejection::Unrelated)?;
        select(kernel.get_mode().contains(Mode::GENERIC))?;
        let user_code = kernel.find_user_code().ok_or(Rejection::Unrelated)?;
        Ok(Self { kernel, user_code })
    }

    fn apply_plan(self) {
        let (kernel, function) = (self.kernel, self.kernel.init.caller());
        kernel.set_mode(Mode::GENERIC);

        // A shared local exists only once the kernel has started.
        let prologue = function.instructions().take_while(|&it| it != *kernel.init);
        for instruction in Vec::from_iter(prologue.filter(|it| !it.is(Opcode::LLVMAlloca))) {
            instruction.move_before(self.user_code);
        }
        while let Some(call) = function
            .instructions()
            .find(|it| it.callee().is_some_and(is_outlined_part))
        {
            call.inline();
        }
        function.promote_locals();
    }
}

/// Whether flang has outlined `function` from a construct, or it is the loop that calls such a one.
fn is_outlined_part(function: Function) -> bool {
    let name = function.name();
    let is_part = name.contains("..omp_par") || name.contains(SCHEDULED_DISTRIBUTE_LOOP.name);
    is_part && function.has_local_linkage() && !function.has_attribute("noinline")
}
