//! Has a region's body inlined. clang asks for this and flang does not. Out of line, a body keeps the
//! state of every kernel.

use crate::analysis::regions::get_body;
use crate::ir::{Call, Function};
use crate::rewrite::{Rejection, Rewrite, Scope, require, select};
use abi::entry::PARALLEL;
use std::ffi::CStr;

pub struct InlineRegionBody(Function);

impl Rewrite for InlineRegionBody {
    const NAME: &'static CStr = c"devicertl-inline-region";
    const REMARK: &'static str = "the region's body will be inlined";
    const IS_OPTIMIZATION: bool = true;
    type Site = Call;

    fn find_sites(scope: Scope) -> Vec<Call> {
        scope.find_calls(&PARALLEL)
    }

    fn find_candidate(region: Call) -> Result<Self, Rejection> {
        let body = get_body(region).ok_or(Rejection::Unrelated)?;
        select(!body.has_attribute("alwaysinline"))?;
        require(
            !body.has_attribute("noinline"),
            "the region's body is marked noinline",
        )?;
        Ok(Self(body))
    }

    fn apply_plan(self) {
        self.0.add_attribute("alwaysinline", "");
    }
}
