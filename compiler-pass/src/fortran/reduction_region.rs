//! flang reduces across teams inside the parallel region of a combined construct. This makes the region
//! part of its kernel, where the rewrites of reductions look for the loop and the original variables.

use crate::analysis::kernel::Kernel;
use crate::analysis::provenance::find_member_stores;
use crate::analysis::regions::{get_body, has_whole_block};
use crate::ir::{Builder, Call, Function, Value};
use crate::rewrite::{Rejection, Rewrite, Scope, require, select};
use abi::entry::{ENTER_BLOCK_REGION, LEAVE_BLOCK_REGION, PARALLEL, TEAMS_REDUCE};
use std::ffi::CStr;

pub struct InlineReductionRegion {
    region: Call,
    body: Function,
    captures: Value,
}

impl Rewrite for InlineReductionRegion {
    const NAME: &'static CStr = c"devicertl-reduction-region";
    const REMARK: &'static str = "the region runs in line in its kernel";
    const IS_OPTIMIZATION: bool = true;
    const IS_FOR_FORTRAN: bool = true;
    type Site = Call;

    fn find_sites(scope: Scope) -> Vec<Call> {
        scope.find_only_calls(&PARALLEL)
    }

    fn find_candidate(region: Call) -> Result<Self, Rejection> {
        let body = get_body(region).ok_or(Rejection::Unrelated)?;
        select(body.find_only_call(&TEAMS_REDUCE).is_some() && body.parameters().len() == 3)?;
        let [(_, store)] = *find_member_stores(region.get("captures"))
            .as_array()
            .ok_or(Rejection::Unrelated)?;
        require(
            has_whole_block(region)
                && Kernel::find_enclosing(region.caller()).is_some_and(Kernel::is_spmd),
            "the region may have fewer threads than its team",
        )?;
        Ok(Self {
            region,
            body,
            captures: store.operand(0),
        })
    }

    fn apply_plan(self) {
        let (region, builder) = (self.region, Builder::before(*self.region));
        let thread = Builder::add_local(region.caller(), region.get("thread").get_type());
        builder.store(region.get("thread"), thread);
        builder.call(&ENTER_BLOCK_REGION, &[]);
        builder.call_function(self.body, &[thread, thread, self.captures]);
        builder.call(&LEAVE_BLOCK_REGION, &[]);
        self.body.add_attribute("alwaysinline", "");
        region.erase();
    }
}
