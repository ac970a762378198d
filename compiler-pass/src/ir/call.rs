//! Calls, and those that match an entry point by name and signature.

use super::{Function, Opcode, Type, Value, borrow_text};
use abi::entry::{EntryPoint, IndexType};
use llvm_sys::core as llvm;
use std::ops::Deref;

impl Value {
    pub fn is_call(self) -> bool {
        matches!(self.opcode(), Some(Opcode::LLVMCall | Opcode::LLVMInvoke))
    }

    /// What a call calls: a function, a pointer or inline assembly.
    pub fn called_operand(self) -> Option<Value> {
        // SAFETY: it is a call.
        self.is_call()
            .then(|| Value(unsafe { llvm::LLVMGetCalledValue(self.0) }))
    }

    pub fn called_type(self) -> Option<Type> {
        // SAFETY: it is a call.
        self.is_call()
            .then(|| Type(unsafe { llvm::LLVMGetCalledFunctionType(self.0) }))
    }

    /// The function that this calls directly.
    pub fn callee(self) -> Option<Function> {
        self.called_operand()?.as_function()
    }

    pub fn is_indirect_call(self) -> bool {
        self.called_operand()
            .is_some_and(|it| !it.is_global() && !it.is_inline_assembly())
    }

    /// Whether this calls an intrinsic whose name starts with `prefix`.
    pub fn calls_intrinsic(self, prefix: &str) -> bool {
        self.callee()
            .is_some_and(|it| it.is_intrinsic() && it.name().starts_with(prefix))
    }

    /// Whether this calls `entry` under any signature: a link removes parameters that are unused.
    pub fn calls_by_name(self, entry: &EntryPoint) -> bool {
        self.callee().is_some_and(|it| it.name() == entry.name)
    }

    /// The text of the inline assembly that this calls.
    pub fn get_assembly(self) -> Option<&'static str> {
        let assembly = self.called_operand().filter(|it| it.is_inline_assembly())?;
        let mut length = 0;
        // SAFETY: it is inline assembly, whose text the context owns.
        Some(unsafe {
            borrow_text(
                llvm::LLVMGetInlineAsmAsmString(assembly.0, &mut length),
                length,
            )
        })
    }

    pub fn arguments(self) -> Vec<Value> {
        // SAFETY: it is a call.
        let count = self
            .is_call()
            .then(|| unsafe { llvm::LLVMGetNumArgOperands(self.0) });
        self.operands().take(count.unwrap_or(0) as usize).collect()
    }

    pub fn set_called_operand(self, callee: Value) {
        assert!(self.is_call());
        self.set_operand(self.operands().count() - 1, callee);
    }
}

/// A call of an entry point that has the signature of [`abi::entry`].
#[derive(Clone, Copy)]
pub struct Call {
    value: Value,
    entry: &'static EntryPoint,
    /// Meaningful only for an indexed entry point.
    pub index_type: IndexType,
}

impl Deref for Call {
    type Target = Value;

    fn deref(&self) -> &Value {
        &self.value
    }
}

impl Call {
    pub fn recognize(value: Value, entry: &'static EntryPoint) -> Option<Self> {
        let suffix = value.callee()?.name().strip_prefix(entry.name)?;
        let index_type = match entry.is_indexed {
            true => IndexType::ALL.into_iter().find(|it| it.suffix == suffix)?,
            false => suffix.is_empty().then_some(IndexType::ALL[0])?,
        };
        let signature = value.module().get_signature(entry, index_type);
        (value.is(Opcode::LLVMCall) && value.called_type() == Some(signature)).then_some(Self {
            value,
            entry,
            index_type,
        })
    }

    pub fn recognize_any(value: Value, entries: &'static [EntryPoint]) -> Option<Self> {
        entries
            .iter()
            .find_map(|entry| Self::recognize(value, entry))
    }

    pub fn get(self, parameter: &str) -> Value {
        self.operand(self.entry.find_parameter(parameter))
    }

    pub fn set(self, parameter: &str, value: Value) {
        self.set_operand(self.entry.find_parameter(parameter), value);
    }

    /// The function that the call is in.
    pub fn caller(self) -> Function {
        self.enclosing_function().expect("a call is in a function")
    }
}

impl Function {
    pub fn find_calls(self, entry: &'static EntryPoint) -> Vec<Call> {
        self.instructions()
            .filter_map(|it| Call::recognize(it, entry))
            .collect()
    }

    /// The call of `entry`, if there is exactly one.
    pub fn find_only_call(self, entry: &'static EntryPoint) -> Option<Call> {
        self.find_calls(entry).as_array().map(|&[call]| call)
    }
}
