//! For NVIDIA, clang 22 guards the initialization of a local static with a plain flag, so several threads
//! run the constructor, and others use the object before it ends. This calls the C++ ABI's functions.

use crate::ir::{Builder, IntPredicate, Opcode, Target, Value};
use crate::rewrite::{Rejection, Rewrite, Scope, select};
use abi::entry::{GUARD_ACQUIRE, GUARD_RELEASE};
use std::ffi::CStr;

/// Starts the mangled name of a local static's guard.
const GUARD_PREFIX: &str = "_ZGVZ";
const GUARD_SIZE: u64 = 8;

pub struct GuardLocalStatic {
    guard: Value,
    /// Whether the flag is too small for the runtime, and needs a replacement.
    is_narrow: bool,
    accesses: Vec<Value>,
}

impl Rewrite for GuardLocalStatic {
    const NAME: &'static CStr = c"devicertl-static-guard";
    const REMARK: &'static str = "one thread initializes the local static";
    const IS_OPTIMIZATION: bool = false;
    const TARGETS: &'static [Target] = &[Target::Nvptx];
    type Site = Value;

    fn find_sites(scope: Scope) -> Vec<Value> {
        scope
            .module
            .variables()
            .filter(|it| it.name().starts_with(GUARD_PREFIX))
            .collect()
    }

    fn find_candidate(guard: Value) -> Result<Self, Rejection> {
        let (loads, stores) = (
            guard.find_users(Opcode::LLVMLoad),
            guard.find_users(Opcode::LLVMStore),
        );
        let is_plain_flag = loads
            .iter()
            .all(|it| it.ordering().is_none() && it.get_type().integer_bits().is_some())
            && stores
                .iter()
                .all(|it| it.operand(0).as_integer() == Some(1));
        select(
            is_plain_flag
                && !loads.is_empty()
                && loads.len() == stores.len()
                && guard.users().len() == 2 * loads.len(),
        )?;
        let is_narrow = guard
            .get_element_type()
            .is_none_or(|it| guard.module().get_size(it) < GUARD_SIZE);
        select(!is_narrow || guard.has_local_linkage())?;
        Ok(Self {
            guard,
            is_narrow,
            accesses: [loads, stores].concat(),
        })
    }

    fn apply_plan(self) {
        let module = self.guard.module();
        let guard = match self.is_narrow {
            true => module.add_variable(self.guard.name(), module.integer_type(64).zero(), 0),
            false => self.guard,
        };
        guard.set_alignment(GUARD_SIZE as u32);
        for access in self.accesses {
            let (builder, guard) = (
                Builder::before(access),
                guard.cast_constant(module.pointer_type()),
            );
            if access.is(Opcode::LLVMLoad) {
                let must_initialize = builder.call(&GUARD_ACQUIRE, &[guard]);
                let is_initialized = builder.compare(
                    IntPredicate::LLVMIntEQ,
                    must_initialize,
                    builder.integer(32, 0),
                );
                access.replace_uses_with(builder.cast_integer(is_initialized, access.get_type()));
            } else {
                builder.call(&GUARD_RELEASE, &[guard]);
            }
            access.erase();
        }
    }
}
