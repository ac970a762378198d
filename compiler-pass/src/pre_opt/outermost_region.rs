//! Tells the runtime which regions are never nested, by a flag of their `ident_t`. A dedicated entry
//! point would hide the region from OpenMPOpt, which knows `__kmpc_parallel_60` by name.

use crate::analysis::regions::RegionBodies;
use crate::ir::{Call, GENERIC_SPACE, Linkage, Module, Value, Visibility};
use crate::rewrite::{Rejection, Rewrite, Scope, select};
use abi::layout::{Ident, IdentFlags};
use std::ffi::CStr;
use std::mem::offset_of;
use std::rc::Rc;

const IDENT_NAME: &str = "__devicertl_outermost_region";

pub struct MarkOutermostRegion(Call);

impl Rewrite for MarkOutermostRegion {
    const NAME: &'static CStr = c"devicertl-outermost-region";
    const REMARK: &'static str = "the region is never nested, so it needs no check of that";
    // Without it, the runtime's path for nested regions looks like recursion.
    const IS_OPTIMIZATION: bool = false;
    type Site = (Call, Rc<RegionBodies>);

    fn find_sites(scope: Scope) -> Vec<Self::Site> {
        RegionBodies::find_regions(scope)
    }

    fn find_candidate((region, bodies): Self::Site) -> Result<Self, Rejection> {
        select(bodies.find_contexts(region.caller()).is_never_nested())?;
        Ok(Self(region))
    }

    fn apply_plan(self) {
        let module = self.0.module();
        let ident = module.find_variable(IDENT_NAME);
        self.0
            .set("location", ident.unwrap_or_else(|| define_ident(module)));
    }
}

/// One for the whole program, in the generic address space, so that the link folds the flag early.
fn define_ident(module: Module) -> Value {
    const WORD_COUNT: usize = size_of::<Ident>() / size_of::<u32>();
    let word_type = module.integer_type(32);
    let mut words = [word_type.zero(); WORD_COUNT];
    words[offset_of!(Ident, flags) / size_of::<u32>()] =
        word_type.constant(IdentFlags::OUTERMOST_REGION.bits().into());
    let initializer = word_type.array_type(WORD_COUNT as u64).aggregate(&words);
    let ident = module.add_variable(IDENT_NAME, initializer, GENERIC_SPACE);
    ident.set_linkage(
        Linkage::LLVMLinkOnceODRLinkage,
        Visibility::LLVMHiddenVisibility,
    );
    ident.set_alignment(align_of::<Ident>() as u32);
    ident.make_read_only();
    ident
}
