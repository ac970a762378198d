//! Has the runtime use the RPC client of a GPU C library, where the image has one. libomptarget
//! initializes only the variable of that name. The runtime's own is internal, so that an image which
//! never prints starts no server.

use crate::ir::{Module, Value};
use crate::rewrite::{Rejection, Rewrite, Scope, select};
use std::ffi::CStr;

pub struct MergeRpcClient {
    own: Value,
    library: Value,
    /// The assembly by which the runtime exports its own client.
    exports: Vec<Value>,
}

impl Rewrite for MergeRpcClient {
    const NAME: &'static CStr = c"devicertl-rpc-client";
    const REMARK: &'static str = "the runtime uses the C library's RPC client";
    const IS_OPTIMIZATION: bool = false;
    type Site = Module;

    fn find_sites(scope: Scope) -> Vec<Module> {
        vec![scope.module]
    }

    fn find_candidate(module: Module) -> Result<Self, Rejection> {
        let own = module
            .variables()
            .find(|it| it.section() == abi::RPC_CLIENT_SECTION);
        let (own, library) = own
            .zip(module.find_variable(abi::RPC_CLIENT))
            .ok_or(Rejection::Unrelated)?;
        select(own != library && !library.is_declaration())?;
        let is_export = |call: Value| {
            !library.has_local_linkage()
                && call
                    .get_assembly()
                    .is_some_and(|it| it.contains(abi::RPC_CLIENT))
        };
        let exports = Scope::of_module(module).find_instructions(is_export);
        Ok(Self {
            own,
            library,
            exports,
        })
    }

    fn apply_plan(self) {
        self.own
            .replace_uses_with(self.library.cast_constant(self.own.get_type()));
        self.own.erase();
        self.exports.into_iter().for_each(Value::erase);
    }
}
