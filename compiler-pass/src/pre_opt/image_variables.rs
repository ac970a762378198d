//! Defines the device's side of the variables that the host library registers with libomptarget.

use crate::ir::{Linkage, Module, Target, Visibility};
use crate::rewrite::{Rejection, Rewrite, Scope, select};
use abi::layout::ImageRecord;
use std::ffi::CStr;

pub struct DefineImageVariables(Module);

impl Rewrite for DefineImageVariables {
    const NAME: &'static CStr = c"devicertl-image-variables";
    const REMARK: &'static str = "the module defines the variables that the host library maps";
    const IS_OPTIMIZATION: bool = false;
    const TARGETS: &'static [Target] = &[Target::Nvptx, Target::Amdgcn, Target::OtherDevice];
    type Site = Module;

    fn find_sites(scope: Scope) -> Vec<Module> {
        vec![scope.module]
    }

    fn find_candidate(module: Module) -> Result<Self, Rejection> {
        select(
            module
                .find_variable(&abi::IMAGE_RECORD.to_string_lossy())
                .is_none(),
        )?;
        Ok(Self(module))
    }

    fn apply_plan(self) {
        let (module, word_type) = (self.0, self.0.integer_type(64));
        let record_type =
            word_type.array_type((size_of::<ImageRecord>() / size_of::<u64>()) as u64);
        let global_space = u32::from(module.target() == Some(Target::Amdgcn));
        for (name, contents) in [
            (abi::IMAGE_RECORD, record_type),
            (abi::OWN_RPC_CLIENT, word_type),
        ] {
            let variable =
                module.add_variable(&name.to_string_lossy(), contents.zero(), global_space);
            variable.set_linkage(
                Linkage::LLVMWeakAnyLinkage,
                Visibility::LLVMProtectedVisibility,
            );
            variable.set_alignment(align_of::<u64>() as u32);
        }
    }
}
