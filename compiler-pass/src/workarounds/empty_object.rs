//! clang 22 leaves the standard library's `constexpr` function objects and tags undefined on the device.
//! Unoptimized code passes their addresses, and does not link.

use crate::ir::{Linkage, Value, Visibility};
use crate::rewrite::{Rejection, Rewrite, Scope, select};
use std::ffi::CStr;

pub struct DefineEmptyObject(Value);

impl Rewrite for DefineEmptyObject {
    const NAME: &'static CStr = c"devicertl-empty-object";
    const REMARK: &'static str = "the empty object is defined";
    const IS_OPTIMIZATION: bool = false;
    type Site = Value;

    fn find_sites(scope: Scope) -> Vec<Value> {
        scope.module.variables().collect()
    }

    fn find_candidate(variable: Value) -> Result<Self, Rejection> {
        let is_in_std = variable.name().starts_with("_ZSt") || variable.name().starts_with("_ZNSt");
        let is_empty = |it: crate::ir::Type| it.members() == [variable.module().integer_type(8)];
        select(
            is_in_std
                && variable.is_declaration()
                && variable.get_element_type().is_some_and(is_empty),
        )?;
        Ok(Self(variable))
    }

    fn apply_plan(self) {
        self.0
            .set_initializer(self.0.get_element_type().expect("it is a variable").zero());
        self.0.set_linkage(
            Linkage::LLVMLinkOnceODRLinkage,
            Visibility::LLVMHiddenVisibility,
        );
    }
}
