//! Defines the record that the host library reads before a kernel's first launch. Later rewrites add to it.

use crate::analysis::call_graph::find_callees;
use crate::analysis::kernel::Kernel;
use crate::analysis::kernel_record::RecordVariable;
use crate::ir::{Function, GENERIC_SPACE, GLOBAL_SPACE, Linkage, Target, Visibility};
use crate::rewrite::{Rejection, Rewrite, Scope, select};
use abi::layout::{KernelEnvironment, KernelFlags};
use std::ffi::CStr;

pub struct DefineKernelRecord {
    function: Function,
    /// Absent for a bare kernel, and on a device that is not a GPU.
    kernel: Option<Kernel>,
}

impl Rewrite for DefineKernelRecord {
    const NAME: &'static CStr = c"devicertl-kernel-record";
    const REMARK: &'static str = "the host library can read the kernel's properties";
    const IS_OPTIMIZATION: bool = false;
    const TARGETS: &'static [Target] = &[Target::Nvptx, Target::Amdgcn, Target::OtherDevice];
    type Site = Function;

    fn find_sites(scope: Scope) -> Vec<Function> {
        scope.functions()
    }

    fn find_candidate(function: Function) -> Result<Self, Rejection> {
        select(function.name().starts_with(abi::KERNEL_PREFIX) && !function.has_local_linkage())?;
        select(RecordVariable::find(function).is_none())?;
        // With debug information, clang's kernel calls a function that starts it.
        let find_in_callees = || {
            find_callees([function])
                .into_iter()
                .find_map(Kernel::recognize)
        };
        Ok(Self {
            function,
            kernel: Kernel::recognize(function).or_else(find_in_callees),
        })
    }

    fn apply_plan(self) {
        crate::notes::record_source(self.function);
        let module = self.function.module();
        let zeros = module
            .integer_type(64)
            .array_type(RecordVariable::WORD_COUNT as u64)
            .zero();
        let address_space = if module.target() == Some(Target::OtherDevice) {
            GENERIC_SPACE
        } else {
            GLOBAL_SPACE
        };
        let variable = module.add_variable(
            &RecordVariable::get_name(self.function.name()),
            zeros,
            address_space,
        );
        variable.set_linkage(
            Linkage::LLVMWeakAnyLinkage,
            Visibility::LLVMProtectedVisibility,
        );
        variable.set_retained(true);
        let Some(kernel) = self.kernel else { return };
        let get_field = |index: usize| kernel.get_field(index).unwrap_or(0).max(0) as u32;
        RecordVariable(variable).update(|record| {
            record.flags = KernelFlags::HAS_LAUNCH_ENVIRONMENT;
            record.flags.set(
                KernelFlags::IS_NVIDIA,
                module.target() == Some(Target::Nvptx),
            );
            record.max_thread_count = get_field(KernelEnvironment::MAX_THREADS_FIELD);
            record.reduction_size = get_field(KernelEnvironment::REDUCTION_FIELDS[0]);
        });
    }
}
