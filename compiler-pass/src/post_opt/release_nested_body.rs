//! Lets the link inline the bodies of nested regions that were kept out of line until now.

use crate::ir::Value;
use crate::pre_opt::nested_region::INLINE_WHEN_LINKING;
use crate::rewrite::{Rejection, Rewrite, Scope};
use std::ffi::CStr;

pub struct ReleaseNestedBody(Value);

impl Rewrite for ReleaseNestedBody {
    const NAME: &'static CStr = c"devicertl-release-nested-body";
    const REMARK: &'static str = "the link may inline the nested region";
    const IS_OPTIMIZATION: bool = true;
    type Site = Value;

    fn find_sites(scope: Scope) -> Vec<Value> {
        scope.find_instructions(|it| it.has_attribute(INLINE_WHEN_LINKING))
    }

    fn find_candidate(call: Value) -> Result<Self, Rejection> {
        Ok(Self(call))
    }

    fn apply_plan(self) {
        self.0.remove_attribute("noinline");
    }
}
