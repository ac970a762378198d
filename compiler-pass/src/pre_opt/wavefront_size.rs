//! Refuses `-mwavefrontsize64` where the default is 32 lanes. The link compiles the runtime for the
//! processor's default, so the two would disagree about every lane mask.

use crate::ir::{Function, Target};
use crate::rewrite::{Rejection, Rewrite, Scope};
use std::ffi::CStr;

/// It has no plans: it only rejects.
pub enum CheckWavefrontSize {}

/// gfx9 has three digits, and only 64 lanes.
fn defaults_to_32_lanes(processor: &str) -> bool {
    processor.starts_with("gfx1")
}

impl Rewrite for CheckWavefrontSize {
    const NAME: &'static CStr = c"devicertl-wavefront-size";
    const REMARK: &'static str = "";
    const IS_OPTIMIZATION: bool = false;
    const TARGETS: &'static [Target] = &[Target::Amdgcn];
    type Site = Function;

    fn find_sites(scope: Scope) -> Vec<Function> {
        let has_64_lanes = |function: &Function| {
            let features = function
                .get_attribute("target-features")
                .unwrap_or_default();
            features
                .split(',')
                .any(|feature| feature == "+wavefrontsize64")
        };
        // One message is enough.
        Vec::from_iter(scope.functions().into_iter().find(has_64_lanes))
    }

    fn find_candidate(function: Function) -> Result<Self, Rejection> {
        Err(match function.get_attribute("target-cpu") {
            Some(processor) if defaults_to_32_lanes(processor) => Rejection::Error(format!(
                "-mwavefrontsize64 is not supported on {processor}, for which the runtime has 32 lanes; remove the option"
            )),
            _ => Rejection::Unrelated,
        })
    }

    fn apply_plan(self) {}
}
