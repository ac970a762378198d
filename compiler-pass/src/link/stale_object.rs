//! Refuses an object that a pass older than the ABI's version flag has built.

use crate::ir::{Call, Value};
use crate::rewrite::{Rejection, Rewrite, Scope};
use abi::entry::{DEDICATED, TEAMS_REDUCE};
use std::ffi::CStr;

/// It has no plans: it only rejects.
pub enum CheckStaleObject {}

fn is_stale(call: Value) -> bool {
    let is_dedicated = call.callee().is_some_and(|it| {
        it.name().starts_with("__devicertl_") && !it.name().starts_with(abi::SUPPORT_PREFIX)
    });
    (is_dedicated && Call::recognize_any(call, DEDICATED).is_none())
        // No compiler passes null here.
        || Call::recognize(call, &TEAMS_REDUCE).is_some_and(|it| it.get("copy_between_warps").is_zero())
}

impl Rewrite for CheckStaleObject {
    const NAME: &'static CStr = c"devicertl-stale-object";
    const REMARK: &'static str = "";
    const IS_OPTIMIZATION: bool = false;
    type Site = Value;

    fn find_sites(scope: Scope) -> Vec<Value> {
        // One message is enough.
        scope
            .find_instructions(is_stale)
            .into_iter()
            .take(1)
            .collect()
    }

    fn find_candidate(_: Value) -> Result<Self, Rejection> {
        Err(Rejection::Error(
            abi::VERSION_FLAG
                .trim_start_matches("devicertl ")
                .to_owned(),
        ))
    }

    fn apply_plan(self) {}
}
