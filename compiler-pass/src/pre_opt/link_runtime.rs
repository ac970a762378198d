//! Under `-fno-offload-lto`, links the runtime into the module. clang would do that before any pass
//! runs, with only the entry points that the front end calls.

use crate::ir::{Function, Linkage, Module, Target, Visibility};
use crate::library_file::{find_plugin, read_library};
use crate::rewrite::{Rejection, Rewrite, Scope, select};
use std::ffi::CStr;

const HEAP_PREFIX: &str = "__devicertl_heap";

/// The entry points that keep a loop's state in their caller's variables. This pipeline runs OpenMPOpt
/// on them once they are simplified, and it misses that one call loads what the last one stored.
const ITERATOR_PREFIXES: [&str; 2] = [abi::entry::DISPATCH_NEXT.name, "__kmpc_kernel_convergent_"];

pub struct LinkRuntime {
    module: Module,
    runtime: Module,
    /// Whether a kernel may run code of two objects, whose copies must then share their state.
    has_external_calls: bool,
}

impl Rewrite for LinkRuntime {
    const NAME: &'static CStr = c"devicertl-link-runtime";
    const REMARK: &'static str = "the module has its own copy of the runtime";
    const IS_OPTIMIZATION: bool = false;
    const TARGETS: &'static [Target] = &[Target::Nvptx];
    type Site = Module;

    fn find_sites(scope: Scope) -> Vec<Module> {
        vec![scope.module]
    }

    fn find_candidate(module: Module) -> Result<Self, Rejection> {
        select(module.has_flag(abi::LINK_RUNTIME_FLAG))?;
        let runtime = read_library(
            module,
            &find_plugin().with_file_name(abi::NVPTX_RUNTIME_PATH),
        )?;
        let is_external = |function: Function| match function.is_declaration() {
            true => {
                !function.is_intrinsic()
                    && !function.name().starts_with("__nv")
                    && runtime.find_function(function.name()).is_none()
            }
            false => !function.is_kernel() && !function.has_local_linkage(),
        };
        Ok(Self {
            module,
            runtime,
            has_external_calls: module.functions().any(is_external),
        })
    }

    fn apply_plan(self) {
        self.module.link(self.runtime, true);
        let scope = Scope::of_module(self.module);
        let is_iterator = |callee: Function| {
            ITERATOR_PREFIXES
                .iter()
                .any(|it| callee.name().starts_with(it))
        };
        for call in scope.find_instructions(|it| it.callee().is_some_and(is_iterator)) {
            call.inline();
        }
        for variable in self
            .module
            .variables()
            .filter(|it| self.has_external_calls && it.has_local_linkage())
        {
            let is_state = variable.name().contains(abi::RUNTIME_CRATE) && !variable.is_read_only();
            if is_state || variable.name().starts_with(HEAP_PREFIX) {
                // The backend replaces a dot, which PTX does not allow, only in a local name.
                variable.set_name(&variable.name().replace('.', "$"));
                variable.set_linkage(
                    Linkage::LLVMWeakAnyLinkage,
                    Visibility::LLVMHiddenVisibility,
                );
            }
        }
    }
}
