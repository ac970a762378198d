//! Inlines a reduction's shuffles ahead of LLVM's inliner, and simplifies them.
//!
//! Some bits of a shuffle's control select one of six paths. LLVM's inliner does not follow bits, so it
//! would copy every path to every step, and OpenMPOpt takes time in the square of that code.

use super::{ENTRY_POINT_PREFIXES, has_prefix};
use crate::ir::{Function, Type, Value};
use crate::rewrite::{Rejection, Rewrite, Scope, select};
use std::ffi::CStr;

pub struct InlineShuffles {
    function: Function,
    callback_calls: Vec<Value>,
}

/// The compiler's, or a hand-written one with the same parameters.
pub(super) fn is_shuffle_callback(function: Function) -> bool {
    let widths = function
        .signature()
        .parameters()
        .into_iter()
        .map(Type::integer_bits);
    let has_parameters = widths.eq([None, Some(16), Some(16), Some(16)]);
    (has_parameters || has_prefix(function, &["_omp_reduction_shuffle_and_reduce_func"]))
        && function.has_exact_definition()
}

pub(super) fn find_shuffles(function: Function) -> Vec<Value> {
    let is_shuffle =
        |it: Function| has_prefix(it, &["__kmpc_shuffle_"]) && it.has_exact_definition();
    function
        .instructions()
        .filter(|it| it.callee().is_some_and(is_shuffle))
        .collect()
}

impl Rewrite for InlineShuffles {
    const NAME: &'static CStr = c"devicertl-inline-shuffles";
    const REMARK: &'static str = "each step of the reduction keeps only its own kind of shuffle";
    const IS_OPTIMIZATION: bool = true;
    type Site = Function;

    fn find_sites(scope: Scope) -> Vec<Function> {
        scope.functions()
    }

    fn find_candidate(function: Function) -> Result<Self, Rejection> {
        // An entry point has a call for each callback of the program.
        select(!has_prefix(function, &ENTRY_POINT_PREFIXES))?;
        let is_callback = |it: Function| is_shuffle_callback(it) && !it.has_attribute("noinline");
        let callback_calls = Vec::from_iter(
            function
                .instructions()
                .filter(|it| it.callee().is_some_and(is_callback)),
        );
        select(!callback_calls.is_empty())?;
        Ok(Self {
            function,
            callback_calls,
        })
    }

    fn apply_plan(self) {
        self.callback_calls.into_iter().for_each(Value::inline);
        find_shuffles(self.function)
            .into_iter()
            .for_each(Value::inline);
        self.function
            .run_passes(c"instcombine<no-verify-fixpoint>,simplifycfg");
    }
}
