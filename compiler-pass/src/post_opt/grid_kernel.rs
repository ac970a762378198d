//! Lets the host library choose the grid of a kernel whose loop has a grid-wide stride. On NVIDIA the
//! compilers limit a team to 128 threads where the source does not, so this raises that limit too.

use crate::analysis::kernel::Kernel;
use crate::analysis::kernel_record::RecordVariable;
use crate::analysis::regions::get_body;
use crate::ir::{Function, Target};
use crate::rewrite::{Rejection, Rewrite, Scope, require};
use abi::entry::{GRID_FOR_INIT, PARALLEL};
use abi::layout::{GRID_TEAM_SIZE, KernelFlags};
use std::ffi::CStr;

/// A `thread_limit` clause with this value still holds, since the host passes it too.
const NVIDIA_DEFAULT_LIMIT: u32 = 128;

pub struct DescribeGridKernel {
    kernel: Kernel,
    record: RecordVariable,
    min_iterations: u32,
}

impl Rewrite for DescribeGridKernel {
    const NAME: &'static CStr = c"devicertl-grid-kernel";
    const REMARK: &'static str = "the host library chooses the kernel's grid";
    const IS_OPTIMIZATION: bool = true;
    type Site = Function;

    fn find_sites(scope: Scope) -> Vec<Function> {
        scope.kernels()
    }

    fn find_candidate(function: Function) -> Result<Self, Rejection> {
        let (kernel, record) = Kernel::recognize(function)
            .zip(RecordVariable::find(function))
            .ok_or(Rejection::Unrelated)?;
        let body = function
            .find_only_call(&PARALLEL)
            .and_then(get_body)
            .unwrap_or(function);
        let init = body
            .find_only_call(&GRID_FOR_INIT)
            .ok_or(Rejection::Unrelated)?;
        require(kernel.is_spmd(), "the kernel has sequential code")?;
        let min_iterations = init.get("min_iterations").as_integer().unwrap_or(1) as u32;
        Ok(Self {
            kernel,
            record,
            min_iterations,
        })
    }

    fn apply_plan(self) {
        self.record.update(|record| {
            record.flags |= KernelFlags::IS_GRID_LOOP;
            record.min_iterations = record.min_iterations.max(self.min_iterations);
        });
        let has_default_limit = self.kernel.get_max_thread_count() == Some(NVIDIA_DEFAULT_LIMIT);
        if has_default_limit && self.kernel.init.module().target() == Some(Target::Nvptx) {
            self.kernel.set_max_thread_count(GRID_TEAM_SIZE);
        }
    }
}
