//! Under `-g`, flang 22 gives the instructions of a reduction's callbacks the source location of another
//! function. The link refuses such a module.

use crate::ir::Value;
use crate::rewrite::{Rejection, Rewrite, Scope};
use std::ffi::CStr;

pub struct RepairLocation(Value);

impl Rewrite for RepairLocation {
    const NAME: &'static CStr = c"devicertl-debug-location";
    const REMARK: &'static str = "the source location now lies in its own function";
    const IS_OPTIMIZATION: bool = false;
    const IS_FOR_FORTRAN: bool = true;
    type Site = Value;

    fn find_sites(scope: Scope) -> Vec<Value> {
        scope.find_instructions(Value::has_foreign_location)
    }

    fn find_candidate(instruction: Value) -> Result<Self, Rejection> {
        Ok(Self(instruction))
    }

    fn apply_plan(self) {
        self.0.adopt_location();
    }
}
