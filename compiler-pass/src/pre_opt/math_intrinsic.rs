//! Calls the support library in place of the math intrinsics for which a GPU's back end has no code, or
//! only an approximation. flang emits them, and so does clang for a built-in function or for `scan`.
//! NVIDIA's also has no conversion between a 128-bit integer and a real.

use crate::ir::{Builder, Opcode, Target, Value};
use crate::rewrite::{Rejection, Rewrite, Scope, select};
use std::ffi::CStr;

const MISSING: [&str; 12] = [
    "acos", "asin", "atan", "atan2", "cosh", "sinh", "tan", "tanh", "pow", "powi", "lround",
    "llround",
];
/// In single precision AMD has these, and OCML is built on them.
const NATIVE_ON_AMD: [&str; 8] = ["sin", "cos", "exp", "exp2", "exp10", "log", "log2", "log10"];

pub struct CallMathFunction {
    call: Value,
    /// The function's name in C or Fortran.
    name: String,
    arguments: Vec<Value>,
}

impl Rewrite for CallMathFunction {
    const NAME: &'static CStr = c"devicertl-math-intrinsic";
    const REMARK: &'static str = "the vendor's math library computes this";
    const IS_OPTIMIZATION: bool = false;
    type Site = Value;

    fn find_sites(scope: Scope) -> Vec<Value> {
        scope.find_instructions(|it| {
            it.calls_intrinsic("llvm.") || name_wide_conversion(it).is_some()
        })
    }

    fn find_candidate(call: Value) -> Result<Self, Rejection> {
        if let Some(name) = name_wide_conversion(call) {
            return Ok(Self {
                call,
                name,
                arguments: vec![call.operand(0)],
            });
        }
        let operation = call
            .callee()
            .and_then(|it| it.name().split('.').nth(1))
            .ok_or(Rejection::Unrelated)?;
        select(MISSING.contains(&operation) || NATIVE_ON_AMD.contains(&operation))?;
        let is_single = call
            .operand(0)
            .get_type()
            .float_bits()
            .ok_or(Rejection::Unrelated)?
            == 32;
        select(
            !(is_single
                && NATIVE_ON_AMD.contains(&operation)
                && call.module().target() == Some(Target::Amdgcn)),
        )?;
        let name = match (operation, is_single) {
            ("powi", _) => {
                // The back end multiplies out a constant exponent.
                select(!call.operand(1).is_constant())?;
                format!("_FortranAFPow{}i", if is_single { 4 } else { 8 })
            }
            (_, true) => format!("{operation}f"),
            (_, false) => operation.to_owned(),
        };
        Ok(Self {
            call,
            name,
            arguments: call.arguments(),
        })
    }

    fn apply_plan(self) {
        let (call, builder) = (self.call, Builder::before(self.call));
        let (module, name) = (
            builder.module,
            format!("{}{}", abi::SUPPORT_PREFIX, self.name),
        );
        let is_rounding = call.get_type().integer_bits().is_some_and(|bits| bits < 64);
        let result_type = if is_rounding {
            module.integer_type(64)
        } else {
            call.get_type()
        };
        let signature = result_type.function_type(&Vec::from_iter(
            self.arguments.iter().map(|it| it.get_type()),
        ));
        let function = module
            .find_function(&name)
            .unwrap_or_else(|| module.add_function(&name, signature));
        let result = builder.call_function(function, &self.arguments);
        call.replace_uses_with(if is_rounding {
            builder.cast_integer(result, call.get_type())
        } else {
            result
        });
        call.erase();
    }
}

/// compiler-rt's function for `instruction`, if that converts to or from a 128-bit integer.
fn name_wide_conversion(instruction: Value) -> Option<String> {
    let (prefix, suffix) = match instruction.opcode()? {
        Opcode::LLVMSIToFP => ("__floatti", ""),
        Opcode::LLVMUIToFP => ("__floatunti", ""),
        Opcode::LLVMFPToSI => ("__fix", "ti"),
        Opcode::LLVMFPToUI => ("__fixuns", "ti"),
        _ => return None,
    };
    let types = [instruction.get_type(), instruction.operand(0).get_type()];
    let mode = if types.iter().find_map(|it| it.float_bits())? == 32 {
        "sf"
    } else {
        "df"
    };
    types
        .iter()
        .any(|it| it.integer_bits() == Some(128))
        .then(|| format!("{prefix}{mode}{suffix}"))
}
