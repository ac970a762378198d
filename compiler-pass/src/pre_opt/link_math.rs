//! Links the vendor's math library again. The front end has taken only what its own code calls, and the
//! support library may need more.

use crate::ir::{Module, Value};
use crate::library_file::{find_compiler_options, read_library};
use crate::rewrite::{Rejection, Rewrite, Scope, select};
use std::ffi::CStr;

const PREFIXES: [&str; 2] = ["__nv_", "__ocml_"];

pub struct LinkMath {
    module: Module,
    libraries: Vec<Module>,
}

impl Rewrite for LinkMath {
    const NAME: &'static CStr = c"devicertl-link-math";
    const REMARK: &'static str = "the module has its own copy of the vendor's math functions";
    const IS_OPTIMIZATION: bool = false;
    type Site = Module;

    fn find_sites(scope: Scope) -> Vec<Module> {
        vec![scope.module]
    }

    fn find_candidate(module: Module) -> Result<Self, Rejection> {
        select(module.functions().any(|it| {
            it.is_declaration() && PREFIXES.iter().any(|prefix| it.name().starts_with(prefix))
        }))?;
        let paths = find_compiler_options("-mlink-builtin-bitcode");
        let libraries: Result<Vec<Module>, Rejection> = paths
            .iter()
            .map(|path| read_library(module, path.as_ref()))
            .collect();
        Ok(Self {
            module,
            libraries: libraries?,
        })
    }

    fn apply_plan(self) {
        self.libraries
            .into_iter()
            .for_each(|library| self.module.link(library, true));
        // LLVM has already answered the queries of what the front end linked.
        let is_query = |call: Value| {
            call.callee()
                .is_some_and(|it| matches!(it.name(), "__nvvm_reflect" | "llvm.nvvm.reflect"))
        };
        for query in Scope::of_module(self.module).find_instructions(is_query) {
            if let Some(answer) = answer_query(query.operand(0)) {
                query.replace_uses_with(query.get_type().constant(answer));
                query.erase();
            }
        }
    }
}

/// The value of the setting of libdevice whose name is at `address`. Division and roots are exact, as
/// they are by default in CUDA.
fn answer_query(address: Value) -> Option<u64> {
    let characters = address.get_underlying_object().initializer()?.members();
    match &Vec::from_iter(
        characters
            .into_iter()
            .filter_map(Value::as_integer)
            .map(|it| it as u8),
    )[..]
    {
        b"__CUDA_PREC_DIV\0" | b"__CUDA_PREC_SQRT\0" => Some(1),
        b"__CUDA_ARCH\0" => {
            let processor = find_compiler_options("-target-cpu")
                .pop()?
                .into_string()
                .ok()?;
            Some(
                processor
                    .trim_matches(|it: char| !it.is_ascii_digit())
                    .parse::<u64>()
                    .ok()?
                    * 10,
            )
        }
        _ => Some(0),
    }
}
