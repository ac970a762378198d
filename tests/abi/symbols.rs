//! The functions that a bitcode module defines and leaves undefined.

use std::{collections::BTreeMap, iter, path::Path};

use inkwell::{context::Context, module::Linkage, module::Module, values::BasicValue};

/// Function names, each with its IR type, such as `i32 (ptr, i32)`.
pub type Signatures = BTreeMap<String, String>;

#[derive(Default)]
pub struct Symbols {
    /// What other modules can link to.
    pub defined: Signatures,
    /// What the module uses but does not define, apart from LLVM's intrinsics.
    pub undefined: Signatures,
    /// The calls of `llvm.trap`.
    pub traps: usize,
}

impl Symbols {
    pub fn read(path: &Path) -> Self {
        let context = Context::create();
        let module = Module::parse_bitcode_from_path(path, &context).unwrap();
        let trap = module.get_function("llvm.trap");
        let first_trap = trap.and_then(|trap| trap.as_global_value().get_first_use());
        let mut symbols = Self {
            traps: iter::successors(first_trap, |call| call.get_next_use()).count(),
            ..Self::default()
        };
        for function in module.get_functions() {
            let is_local = matches!(function.get_linkage(), Linkage::Internal | Linkage::Private);
            let name = function.get_name().to_str().unwrap();
            let global = function.as_global_value();
            let is_unused =
                global.is_declaration() && global.as_pointer_value().get_first_use().is_none();
            if is_local || is_unused || name.starts_with("llvm.") {
                continue;
            }
            let table = if global.is_declaration() {
                &mut symbols.undefined
            } else {
                &mut symbols.defined
            };
            let signature = function.get_type().print_to_string().to_string();
            // clang passes a static's guard as a global pointer, which Rust cannot spell. It has
            // the same bits as a generic one.
            let signature = if name.starts_with("__cxa_guard_") {
                signature.replace("ptr addrspace(1)", "ptr")
            } else {
                signature
            };
            table.insert(name.into(), signature);
        }
        symbols
    }
}
