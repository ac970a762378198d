//! Puts the address of the image's RPC client, if it has kept one, where the host library reads it.

use crate::ir::{Module, Value};
use crate::rewrite::{Rejection, Rewrite, Scope, select};
use std::ffi::CStr;

pub struct PublishRpcClient {
    client: Value,
    variable: Value,
}

impl Rewrite for PublishRpcClient {
    const NAME: &'static CStr = c"devicertl-publish-rpc-client";
    const REMARK: &'static str = "the host library can find the image's RPC client";
    const IS_OPTIMIZATION: bool = false;
    type Site = Module;

    fn find_sites(scope: Scope) -> Vec<Module> {
        vec![scope.module]
    }

    fn find_candidate(module: Module) -> Result<Self, Rejection> {
        let variable = module.find_variable(&abi::OWN_RPC_CLIENT.to_string_lossy());
        let (client, variable) = module
            .find_variable(abi::RPC_CLIENT)
            .zip(variable)
            .ok_or(Rejection::Unrelated)?;
        select(variable.get_element_type() == Some(module.integer_type(64)))?;
        Ok(Self { client, variable })
    }

    fn apply_plan(self) {
        let address_type = self.client.module().integer_type(64);
        self.variable
            .set_initializer(self.client.get_constant_address(address_type));
    }
}
