//! flang calls `__kmpc_copyprivate` for each variable, with its address in place of a list and with no
//! size. This makes the list, and has the source thread copy an array's elements off its stack.

use crate::analysis::provenance::resolve_spills;
use crate::ir::{Builder, Call, Function, Opcode, Value};
use crate::rewrite::{Rejection, Rewrite, Scope};
use abi::entry::{COPYPRIVATE, FREE_SNAPSHOT, SIZED_COPYPRIVATE, TAKE_SNAPSHOT};
use std::ffi::CStr;

pub struct ConvertCopyprivate {
    call: Call,
    assign: Function,
    /// 0 where it is unknown.
    size: u64,
    /// Whether the variable is the descriptor of data that is assigned too.
    has_elements: bool,
}

impl Rewrite for ConvertCopyprivate {
    const NAME: &'static CStr = c"devicertl-fortran-copyprivate";
    const REMARK: &'static str = "copyprivate assigns from a snapshot of the variable";
    const IS_OPTIMIZATION: bool = false;
    const IS_FOR_FORTRAN: bool = true;
    type Site = Call;

    fn find_sites(scope: Scope) -> Vec<Call> {
        scope.find_calls(&COPYPRIVATE)
    }

    fn find_candidate(call: Call) -> Result<Self, Rejection> {
        let assign = call
            .get("assign")
            .as_function()
            .filter(|it| it.parameters().len() == 2);
        let assign = assign.ok_or(Rejection::Unrelated)?;
        // flang names the function after the variable's type.
        let boxed = assign
            .name()
            .strip_prefix("_copy_box_")
            .or(assign.name().strip_prefix("_copy_class_"));
        let size = resolve_spills(call.get("list"))
            .get_static_size()
            .or_else(|| find_read_size(assign.parameters()[1]));
        Ok(Self {
            call,
            assign,
            size: size.unwrap_or(0),
            has_elements: boxed.is_some_and(|it| !it.starts_with("ptr_")),
        })
    }

    fn apply_plan(self) {
        let (call, module) = (self.call, self.call.module());
        let (assign_lists, builder) = module.define_function(
            &format!("{}.list", self.assign.name()),
            self.assign.signature(),
        );
        let variables = assign_lists
            .parameters()
            .into_iter()
            .map(|list| builder.load(module.pointer_type(), list));
        builder.call_function(self.assign, &Vec::from_iter(variables));
        builder.return_void();

        let (builder, is_source) = (Builder::before(*call), call.get("is_source"));
        let variable = match self.has_elements {
            true => builder.call(&TAKE_SNAPSHOT, &[call.get("list"), is_source]),
            false => call.get("list"),
        };
        let [list, sizes] = [variable, builder.integer(64, self.size)].map(|element| {
            let array = Builder::add_local(call.caller(), element.get_type());
            builder.store(element, array);
            array
        });
        builder.call(
            &SIZED_COPYPRIVATE,
            &[
                builder.integer(64, 1),
                list,
                sizes,
                *assign_lists,
                is_source,
            ],
        );
        if self.has_elements {
            builder.call(&FREE_SNAPSHOT, &[variable, is_source]);
        }
        call.erase();
    }
}

/// The bytes that a load or a copy reads from `source`.
fn find_read_size(source: Value) -> Option<u64> {
    source
        .users()
        .into_iter()
        .find_map(|user| match user.is(Opcode::LLVMLoad) {
            true => Some(user.module().get_size(user.get_type())),
            false => user
                .calls_intrinsic("llvm.mem")
                .then(|| user.operand(2).as_integer())?
                .map(|it| it as u64),
        })
}
