//! Under `-fno-offload-lto`, embeds the optimized IR for the emulator, as an LTO link does.

use crate::ir::{Module, Target};
use crate::rewrite::{Rejection, Rewrite, Scope, select};
use std::ffi::CStr;

pub struct EmbedBitcode(Module);

impl Rewrite for EmbedBitcode {
    const NAME: &'static CStr = c"devicertl-embed-bitcode";
    const REMARK: &'static str = "the object has the module's IR";
    const IS_OPTIMIZATION: bool = false;
    const TARGETS: &'static [Target] = &[Target::Nvptx];
    type Site = Module;

    fn find_sites(scope: Scope) -> Vec<Module> {
        vec![scope.module]
    }

    fn find_candidate(module: Module) -> Result<Self, Rejection> {
        select(module.functions().any(|it| it.is_kernel()))?;
        Ok(Self(module))
    }

    fn apply_plan(self) {
        self.0.embed_bitcode();
    }
}
