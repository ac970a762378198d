//! Drops the wrapper through which workers would start a region, once its kernel has been SPMDized.
//!
//! It would stay until OpenMPOpt's second run, with a copy of the region. That run checks each store of the
//! team's state outside a kernel against the loads of every kernel.

use crate::analysis::kernel::Kernel;
use crate::ir::{Function, Value};
use crate::rewrite::{Rejection, Rewrite, Scope, select};
use abi::entry::PARALLEL;
use std::ffi::CStr;

pub struct RemoveUnusedWrapper {
    region: Value,
    wrapper: Function,
}

impl Rewrite for RemoveUnusedWrapper {
    const NAME: &'static CStr = c"devicertl-unused-wrapper";
    const REMARK: &'static str = "the region has an empty wrapper, since its kernel has no workers";
    const IS_OPTIMIZATION: bool = true;
    type Site = Value;

    /// LLVM has removed the entry point's unused parameters by now, so only its name matches.
    fn find_sites(scope: Scope) -> Vec<Value> {
        scope.find_instructions(|it| it.calls_by_name(&PARALLEL))
    }

    fn find_candidate(region: Value) -> Result<Self, Rejection> {
        select(
            region
                .enclosing_function()
                .and_then(Kernel::recognize)
                .is_some_and(Kernel::is_spmdized),
        )?;
        let takes_level_and_thread = |it: Function| {
            it.signature()
                .parameters()
                .iter()
                .map(|it| it.integer_bits())
                .eq([Some(16), Some(32)])
        };
        let wrapper = region
            .arguments()
            .into_iter()
            .filter_map(Value::as_function)
            .find(|&it| takes_level_and_thread(it));
        Ok(Self {
            region,
            wrapper: wrapper.ok_or(Rejection::Unrelated)?,
        })
    }

    fn apply_plan(self) {
        // The argument may be marked as not null.
        let (empty, builder) = self
            .region
            .module()
            .define_function("devicertl.empty_wrapper", self.wrapper.signature());
        builder.return_void();
        self.region.replace_operand(*self.wrapper, *empty);
    }
}
