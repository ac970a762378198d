//! Records the ABI's version, so that a link with a runtime of another version fails.

use crate::ir::Module;
use crate::rewrite::{Rejection, Rewrite, Scope, select};
use std::ffi::CStr;

pub struct RecordAbiVersion(Module);

impl Rewrite for RecordAbiVersion {
    const NAME: &'static CStr = c"devicertl-abi-version";
    const REMARK: &'static str = "the module records the ABI version";
    const IS_OPTIMIZATION: bool = false;
    type Site = Module;

    fn find_sites(scope: Scope) -> Vec<Module> {
        vec![scope.module]
    }

    fn find_candidate(module: Module) -> Result<Self, Rejection> {
        select(!module.has_flag(abi::VERSION_FLAG))?;
        Ok(Self(module))
    }

    fn apply_plan(self) {
        self.0.add_flag(abi::VERSION_FLAG, abi::VERSION);
    }
}
