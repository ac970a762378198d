//! Creates instructions. The operands must have the types that the instruction requires, which the
//! verifier checks in the IR tests.

use super::{
    AtomicOperation, Block, Function, IntPredicate, Module, Opcode, Ordering, Type, Value,
};
use abi::entry::{EntryPoint, IndexType};
use llvm_sys::prelude::LLVMBuilderRef;
use llvm_sys::{LLVMInlineAsmDialect, core as llvm, debuginfo};
use std::ffi::c_char;

const MAX_SCALAR_ALIGNMENT: u32 = 16;
const UNNAMED: *const c_char = c"".as_ptr();

pub struct Builder {
    raw: LLVMBuilderRef,
    pub module: Module,
}

impl Drop for Builder {
    fn drop(&mut self) {
        // SAFETY: nothing else has the builder.
        unsafe { llvm::LLVMDisposeBuilder(self.raw) }
    }
}

/// Calls one of LLVM's `LLVMBuild` functions.
macro_rules! build {
    ($builder:expr, $function:ident $(, $argument:expr)*) => {
        // SAFETY: the builder has a position, and the operands are live.
        Value(unsafe { llvm::$function($builder.raw $(, $argument)*) })
    };
}

impl Builder {
    fn new(block: Block, before: Option<Value>) -> Self {
        let (function, null) = (block.function(), std::ptr::null_mut());
        let module = function.module();
        // SAFETY: the block, the instruction in it and its function are live.
        unsafe {
            let raw = llvm::LLVMCreateBuilderInContext(module.context());
            llvm::LLVMPositionBuilder(raw, block.0, before.map_or(null, |it| it.0));
            let mut location = before.map_or(null.cast(), |it| {
                debuginfo::LLVMInstructionGetDebugLoc(it.0)
            });
            // A call that may be inlined needs a line if its function has debug information.
            let scope = debuginfo::LLVMGetSubprogram(function.raw());
            if location.is_null() && !scope.is_null() {
                location = debuginfo::LLVMDIBuilderCreateDebugLocation(
                    module.context(),
                    0,
                    0,
                    scope,
                    null.cast(),
                );
            }
            llvm::LLVMSetCurrentDebugLocation2(raw, location);
            Self { raw, module }
        }
    }

    pub fn before(instruction: Value) -> Self {
        Self::new(
            instruction.block().expect("an instruction"),
            Some(instruction),
        )
    }

    pub fn after(instruction: Value) -> Self {
        Self::new(
            instruction.block().expect("an instruction"),
            instruction.next(),
        )
    }

    pub fn at_end(block: Block) -> Self {
        Self::new(block, None)
    }

    /// Removes the terminator of `block`, for the caller to build another.
    pub fn replacing_terminator(block: Block) -> Self {
        block.terminator().erase();
        Self::at_end(block)
    }

    /// The generic address of a new local of `function`.
    pub fn add_local(function: Function, element: Type) -> Value {
        let start = function.find_body_start().expect("the function has a body");
        let builder = Self::before(start);
        builder.cast_pointer(builder.alloca(element))
    }

    pub fn integer(&self, bits: u32, value: u64) -> Value {
        self.module.integer_type(bits).constant(value)
    }

    pub fn alloca(&self, element: Type) -> Value {
        build!(self, LLVMBuildAlloca, element.0, UNNAMED)
    }

    /// The generic address of `size` bytes of stack, with an alignment that suits any scalar.
    pub fn allocate_bytes(&self, size: u64) -> Value {
        let local = self.alloca(self.module.integer_type(8).array_type(size));
        local.set_alignment(MAX_SCALAR_ALIGNMENT);
        self.cast_pointer(local)
    }

    /// Inserts a copy of `instruction`.
    pub fn insert_copy(&self, instruction: Value) -> Value {
        assert!(instruction.is_instruction());
        // SAFETY: it is an instruction, and the builder has a position.
        unsafe {
            let copy = llvm::LLVMInstructionClone(instruction.0);
            llvm::LLVMInsertIntoBuilder(self.raw, copy);
            debuginfo::LLVMInstructionSetDebugLoc(
                copy,
                llvm::LLVMGetCurrentDebugLocation2(self.raw),
            );
            Value(copy)
        }
    }

    pub fn cast(&self, opcode: Opcode, value: Value, result: Type) -> Value {
        build!(self, LLVMBuildCast, opcode, value.0, result.0, UNNAMED)
    }

    pub fn return_value(&self, value: Value) {
        build!(self, LLVMBuildRet, value.0);
    }

    pub fn load(&self, element: Type, address: Value) -> Value {
        build!(self, LLVMBuildLoad2, element.0, address.0, UNNAMED)
    }

    pub fn store(&self, value: Value, address: Value) -> Value {
        build!(self, LLVMBuildStore, value.0, address.0)
    }

    pub fn get_element_pointer(&self, element: Type, base: Value, indices: &[Value]) -> Value {
        let mut indices = Vec::from_iter(indices.iter().map(|it| it.0));
        build!(
            self,
            LLVMBuildGEP2,
            element.0,
            base.0,
            indices.as_mut_ptr(),
            indices.len() as u32,
            UNNAMED
        )
    }

    /// The address of element `index` of the array at `base`.
    pub fn index(&self, element: Type, base: Value, index: usize) -> Value {
        self.get_element_pointer(element, base, &[self.integer(64, index as u64)])
    }

    pub fn binary(&self, opcode: Opcode, left: Value, right: Value) -> Value {
        build!(self, LLVMBuildBinOp, opcode, left.0, right.0, UNNAMED)
    }

    pub fn negate(&self, real: Value) -> Value {
        build!(self, LLVMBuildFNeg, real.0, UNNAMED)
    }

    pub fn compare(&self, predicate: IntPredicate, left: Value, right: Value) -> Value {
        build!(self, LLVMBuildICmp, predicate, left.0, right.0, UNNAMED)
    }

    pub fn is_nonzero(&self, value: Value) -> Value {
        self.compare(IntPredicate::LLVMIntNE, value, value.get_type().zero())
    }

    pub fn select(&self, condition: Value, if_true: Value, if_false: Value) -> Value {
        build!(
            self,
            LLVMBuildSelect,
            condition.0,
            if_true.0,
            if_false.0,
            UNNAMED
        )
    }

    /// Truncates or zero-extends an integer, or takes a pointer's address.
    pub fn cast_integer(&self, value: Value, integer: Type) -> Value {
        match value.get_type().address_space() {
            Some(_) => build!(self, LLVMBuildPtrToInt, value.0, integer.0, UNNAMED),
            None => build!(self, LLVMBuildIntCast2, value.0, integer.0, 0, UNNAMED),
        }
    }

    /// The generic form of a pointer.
    pub fn cast_pointer(&self, pointer: Value) -> Value {
        build!(
            self,
            LLVMBuildPointerCast,
            pointer.0,
            self.module.pointer_type().0,
            UNNAMED
        )
    }

    pub fn phi(&self, element: Type) -> Value {
        build!(self, LLVMBuildPhi, element.0, UNNAMED)
    }

    /// A phi with these values, each for a predecessor.
    pub fn merge(&self, incoming: &[(Value, Block)]) -> Value {
        let phi = self.phi(incoming[0].0.get_type());
        incoming
            .iter()
            .for_each(|&(value, block)| phi.add_incoming(value, block));
        phi
    }

    pub fn freeze(&self, value: Value) -> Value {
        build!(self, LLVMBuildFreeze, value.0, UNNAMED)
    }

    pub fn is_any(&self, conditions: impl Iterator<Item = Value>) -> Value {
        conditions.fold(self.integer(1, 0), |any, it| {
            self.binary(Opcode::LLVMOr, it, any)
        })
    }

    /// The bits of a word, in an integer of 32 bits or else of 64.
    pub fn encode_bits(&self, word: Value) -> Value {
        let float_bits = word.get_type().float_bits();
        let bits = word
            .get_type()
            .integer_bits()
            .or(float_bits)
            .unwrap_or(u64::BITS);
        let integer_type = self.module.integer_type(bits.next_multiple_of(u32::BITS));
        match float_bits {
            Some(_) => self.cast(Opcode::LLVMBitCast, word, integer_type),
            None => self.cast_integer(word, integer_type),
        }
    }

    /// The integer or real that has the low `bits`.
    pub fn decode_bits(&self, bits: Value, number: Type) -> Value {
        let integer_type = number
            .float_bits()
            .map_or(number, |it| self.module.integer_type(it));
        self.cast(
            Opcode::LLVMBitCast,
            self.cast_integer(bits, integer_type),
            number,
        )
    }

    pub fn branch(&self, target: Block) {
        build!(self, LLVMBuildBr, target.0);
    }

    pub fn branch_if(&self, condition: Value, if_true: Block, if_false: Block) {
        build!(self, LLVMBuildCondBr, condition.0, if_true.0, if_false.0);
    }

    pub fn return_void(&self) {
        build!(self, LLVMBuildRetVoid);
    }

    /// An atomic operation in the synchronization scope `scope`, which is empty for the system's.
    pub fn atomic_update(
        &self,
        operation: AtomicOperation,
        address: Value,
        value: Value,
        ordering: Ordering,
        scope: &str,
    ) -> Value {
        let scope = self.module.get_scope_id(scope);
        build!(
            self,
            LLVMBuildAtomicRMWSyncScope,
            operation,
            address.0,
            value.0,
            ordering,
            scope
        )
    }

    fn call_value(&self, signature: Type, callee: Value, arguments: &[Value]) -> Value {
        let mut arguments = Vec::from_iter(arguments.iter().map(|it| it.0));
        build!(
            self,
            LLVMBuildCall2,
            signature.0,
            callee.0,
            arguments.as_mut_ptr(),
            arguments.len() as u32,
            UNNAMED
        )
    }

    pub fn call_function(&self, function: Function, arguments: &[Value]) -> Value {
        let call = self.call_value(function.signature(), *function, arguments);
        // SAFETY: it is a call.
        unsafe { llvm::LLVMSetInstructionCallConv(call.0, function.calling_convention()) };
        call
    }

    pub fn call(&self, entry: &EntryPoint, arguments: &[Value]) -> Value {
        self.call_indexed(entry, IndexType::ALL[0], arguments)
    }

    pub fn call_indexed(
        &self,
        entry: &EntryPoint,
        index_type: IndexType,
        arguments: &[Value],
    ) -> Value {
        self.call_function(self.module.declare(entry, index_type), arguments)
    }

    /// Calls the intrinsic `name`, with these types for its overloaded parts.
    pub fn call_intrinsic(&self, name: &str, overloads: &[Type], arguments: &[Value]) -> Value {
        let mut types = Vec::from_iter(overloads.iter().map(|it| it.0));
        // SAFETY: the name is readable, and the intrinsic is declared only if LLVM has it.
        let intrinsic = unsafe {
            let id = llvm::LLVMLookupIntrinsicID(name.as_ptr().cast(), name.len());
            assert!(id != 0, "LLVM has no intrinsic {name}");
            llvm::LLVMGetIntrinsicDeclaration(self.module.0, id, types.as_mut_ptr(), types.len())
        };
        self.call_function(Function(Value(intrinsic)), arguments)
    }

    /// Empty inline assembly that tells LLVM that other threads' writes become visible here.
    pub fn sync_point(&self) {
        const CLOBBER: &str = "~{memory}";
        let signature = self.module.void_type().function_type(&[]);
        let dialect = LLVMInlineAsmDialect::LLVMInlineAsmDialectATT;
        // SAFETY: the type is live, and the strings are readable.
        let assembly = unsafe {
            llvm::LLVMGetInlineAsm(
                signature.0,
                UNNAMED,
                0,
                CLOBBER.as_ptr().cast(),
                CLOBBER.len(),
                1,
                0,
                dialect,
                0,
            )
        };
        let call = self.call_value(signature, Value(assembly), &[]);
        call.add_attribute("llvm.assume", abi::SYNC_POINT_ASSUMPTIONS);
    }
}
