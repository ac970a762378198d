//! On AMD a function returns a class through a pointer to the stack. clang 22 casts the address of a shared
//! local to such a pointer, so the callee writes somewhere else. This keeps that local on the stack.

use crate::analysis::pointer_uses::find_captured_parameter;
use crate::ir::{Builder, Call, Opcode, PRIVATE_SPACE, Target, Value};
use crate::rewrite::{Rejection, Rewrite, Scope, select};
use abi::entry::{ALLOC_SHARED, FREE_SHARED};
use std::ffi::CStr;

pub enum KeepResultPrivate {
    OnStack {
        frame: Call,
        size: u64,
    },
    /// A region shares the local, so the casts must cancel out instead.
    InlineCalls(Vec<Value>),
}

impl Rewrite for KeepResultPrivate {
    const NAME: &'static CStr = c"devicertl-private-result";
    const REMARK: &'static str = "the callee writes its result to the local";
    const IS_OPTIMIZATION: bool = false;
    const TARGETS: &'static [Target] = &[Target::Amdgcn];
    type Site = Call;

    fn find_sites(scope: Scope) -> Vec<Call> {
        scope.find_calls(&ALLOC_SHARED)
    }

    fn find_candidate(frame: Call) -> Result<Self, Rejection> {
        let mut casts = frame.find_users(Opcode::LLVMAddrSpaceCast);
        casts.retain(|it| it.get_type().address_space() == Some(PRIVATE_SPACE));
        let calls = Vec::from_iter(
            casts
                .into_iter()
                .flat_map(Value::users)
                .filter(|it| it.is_call() && !it.calls_intrinsic("llvm.")),
        );
        select(!calls.is_empty())?;
        let size = frame.get("size").as_integer().ok_or(Rejection::Unrelated)? as u64;
        if frame
            .users()
            .into_iter()
            .all(|it| find_captured_parameter(it).is_none())
        {
            return Ok(Self::OnStack { frame, size });
        }
        match calls.iter().all(|it| it.callee().is_some_and(|it| it.has_exact_definition())) {
        true => Ok(Self::InlineCalls(calls)),
        false => Err(Rejection::Error(
            "clang 22 cannot initialize a local that a parallel region shares from a function of another file; declare the local, then assign the result".to_owned(),
        )),
    }
    }

    fn apply_plan(self) {
        match self {
            Self::OnStack { frame, size } => {
                let start = frame
                    .caller()
                    .find_body_start()
                    .expect("the function has a call");
                let frees = frame
                    .users()
                    .into_iter()
                    .filter(|&it| Call::recognize(it, &FREE_SHARED).is_some());
                frees.for_each(Value::erase);
                frame.replace_uses_with(Builder::before(start).allocate_bytes(size));
                frame.erase();
            }
            Self::InlineCalls(calls) => calls.into_iter().for_each(Value::inline),
        }
    }
}
