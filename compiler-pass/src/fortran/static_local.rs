//! flang 22 leaves the temporaries of reductions and private variables outside the entry block. They
//! then stay in memory, and count as stack of run-time size.

use crate::ir::{Opcode, Value};
use crate::rewrite::{Rejection, Rewrite, Scope, select};
use std::ffi::CStr;

pub struct HoistLocal(Value);

impl Rewrite for HoistLocal {
    const NAME: &'static CStr = c"devicertl-static-local";
    const REMARK: &'static str = "the local has a fixed position in the frame";
    const IS_OPTIMIZATION: bool = false;
    const IS_FOR_FORTRAN: bool = true;
    type Site = Value;

    fn find_sites(scope: Scope) -> Vec<Value> {
        scope.find_instructions(|it| it.is(Opcode::LLVMAlloca))
    }

    fn find_candidate(local: Value) -> Result<Self, Rejection> {
        select(local.operand(0).is_integer_constant() && local.get_static_size().is_none())?;
        Ok(Self(local))
    }

    fn apply_plan(self) {
        self.0.move_to_entry();
    }
}
