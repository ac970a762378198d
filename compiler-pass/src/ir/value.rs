//! Values: their kinds, operands, uses and positions.

use super::{Block, FloatPredicate, Function, IntPredicate, Module, Opcode, Type, borrow_text};
use llvm_sys::core as llvm;
use llvm_sys::prelude::LLVMValueRef;
use std::iter::successors;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Value(pub(super) LLVMValueRef);

macro_rules! kind_tests {
    ($($method:ident: $test:ident),* $(,)?) => {$(
        pub fn $method(self) -> bool {
            // SAFETY: the value is live, and any value may be tested.
            !unsafe { llvm::$test(self.0) }.is_null()
        }
    )*};
}

impl Value {
    pub(super) fn wrap(raw: LLVMValueRef) -> Option<Self> {
        (!raw.is_null()).then_some(Self(raw))
    }

    kind_tests! {
        is_instruction: LLVMIsAInstruction,
        is_argument: LLVMIsAArgument,
        is_constant: LLVMIsAConstant,
        is_global: LLVMIsAGlobalValue,
        is_variable: LLVMIsAGlobalVariable,
        is_inline_assembly: LLVMIsAInlineAsm,
        is_terminator: LLVMIsATerminatorInst,
        is_user: LLVMIsAUser,
        is_expression: LLVMIsAConstantExpr,
        is_integer_constant: LLVMIsAConstantInt,
        is_function: LLVMIsAFunction,
    }

    pub fn get_type(self) -> Type {
        // SAFETY: the value is live.
        Type(unsafe { llvm::LLVMTypeOf(self.0) })
    }

    /// Valid until the value is renamed or erased.
    pub fn name(self) -> &'static str {
        let mut length = 0;
        // SAFETY: the value is live, and owns its name.
        unsafe { borrow_text(llvm::LLVMGetValueName2(self.0, &mut length), length) }
    }

    pub fn set_name(self, name: &str) {
        // SAFETY: the value is live, and LLVM copies the name.
        unsafe { llvm::LLVMSetValueName2(self.0, name.as_ptr().cast(), name.len()) }
    }

    /// The opcode of an instruction or a constant expression.
    pub fn opcode(self) -> Option<Opcode> {
        query!(self, self.is_instruction(), LLVMGetInstructionOpcode)
            .or_else(|| query!(self, self.is_expression(), LLVMGetConstOpcode))
    }

    pub fn is(self, opcode: Opcode) -> bool {
        self.opcode() == Some(opcode)
    }

    /// The value of an integer constant of up to 64 bits, sign-extended.
    pub fn as_integer(self) -> Option<i64> {
        let fits = self
            .get_type()
            .integer_bits()
            .is_some_and(|bits| bits <= 64);
        query!(
            self,
            fits && self.is_integer_constant(),
            LLVMConstIntGetSExtValue
        )
    }

    pub fn is_zero(self) -> bool {
        query!(self, self.is_constant(), LLVMIsNull).is_some_and(|it| it != 0)
    }

    pub fn as_function(self) -> Option<Function> {
        self.is_function().then_some(Function(self))
    }

    /// The members of a constant structure or array.
    pub fn members(self) -> Vec<Value> {
        let member = |index| query!(self, self.is_constant(), LLVMGetAggregateElement, index);
        (0..)
            .map_while(|index| Self::wrap(member(index)?))
            .collect()
    }

    pub fn operands(self) -> impl Iterator<Item = Value> {
        let count = query!(self, self.is_user(), LLVMGetNumOperands).unwrap_or(0);
        // SAFETY: each index is below the count.
        (0..count as u32)
            .filter_map(move |index| Self::wrap(unsafe { llvm::LLVMGetOperand(self.0, index) }))
    }

    /// Panics unless the opcode or signature that the caller has matched provides for the operand.
    pub fn operand(self, index: usize) -> Value {
        self.operands().nth(index).expect("the operand exists")
    }

    /// The first operand, if this is an instruction or expression with that `opcode`.
    pub fn source_of(self, opcode: Opcode) -> Option<Value> {
        self.operands().next().filter(|_| self.is(opcode))
    }

    pub fn set_operand(self, index: usize, value: Value) {
        assert!(self.is_instruction() && index < self.operands().count());
        // SAFETY: the instruction has this operand.
        unsafe { llvm::LLVMSetOperand(self.0, index as u32, value.0) }
    }

    /// One element for each use.
    pub fn users(self) -> Vec<Value> {
        let present = |it: llvm_sys::prelude::LLVMUseRef| (!it.is_null()).then_some(it);
        if self.is_constant()
            && !self.is_global()
            && !self.is_expression()
            && self.operands().next().is_none()
        {
            // LLVM does not track the uses of plain data.
            return Vec::new();
        }
        // SAFETY: the value is live and has a list of uses.
        unsafe {
            successors(present(llvm::LLVMGetFirstUse(self.0)), |&it| {
                present(llvm::LLVMGetNextUse(it))
            })
            .map(|it| Value(llvm::LLVMGetUser(it)))
            .collect()
        }
    }

    pub fn find_users(self, opcode: Opcode) -> Vec<Value> {
        let mut users = self.users();
        users.retain(|user| user.is_instruction() && user.is(opcode));
        users
    }

    pub fn replace_uses_with(self, new: Value) {
        assert_eq!(self.get_type(), new.get_type());
        // SAFETY: both values are live, and have the same type.
        unsafe { llvm::LLVMReplaceAllUsesWith(self.0, new.0) }
    }

    /// Replaces each use of `old` in this instruction.
    pub fn replace_operand(self, old: Value, new: Value) {
        for (index, operand) in self.operands().enumerate() {
            if operand == old {
                self.set_operand(index, new);
            }
        }
    }

    /// Deletes an instruction or a global that has no uses.
    pub fn erase(self) {
        assert!(self.users().is_empty(), "an erased value has no uses");
        query!(self, self.is_instruction(), LLVMInstructionEraseFromParent)
            .or_else(|| query!(self, self.is_variable(), LLVMDeleteGlobal))
            .or_else(|| query!(self, self.is_function(), LLVMDeleteFunction))
            .expect("an instruction or a global");
    }

    /// The pointer without its address space casts.
    pub fn strip_casts(self) -> Value {
        self.source_of(Opcode::LLVMAddrSpaceCast)
            .map_or(self, Self::strip_casts)
    }

    /// The pointer that this is a cast of, or an offset from.
    pub fn get_base(self) -> Option<Value> {
        self.source_of(Opcode::LLVMAddrSpaceCast)
            .or(self.source_of(Opcode::LLVMGetElementPtr))
    }

    /// The pointer without its casts and offsets.
    pub fn get_underlying_object(self) -> Value {
        // Unreachable code may be an offset from itself.
        successors(Some(self), |it| it.get_base())
            .take(64)
            .last()
            .unwrap_or(self)
    }

    pub fn block(self) -> Option<Block> {
        query!(self, self.is_instruction(), LLVMGetInstructionParent).map(Block)
    }

    /// The function that is, or that has, this value.
    pub fn enclosing_function(self) -> Option<Function> {
        let of_argument =
            || query!(self, self.is_argument(), LLVMGetParamParent).map(|it| Function(Self(it)));
        self.block()
            .map(Block::function)
            .or_else(of_argument)
            .or(self.as_function())
    }

    /// Panics for a constant that is not a global.
    pub fn module(self) -> Module {
        let global = self.enclosing_function().map_or(self, |it| it.0);
        Module(
            query!(global, global.is_global(), LLVMGetGlobalParent)
                .expect("the value is in a module"),
        )
    }

    pub fn next(self) -> Option<Value> {
        Self::wrap(query!(self, self.is_instruction(), LLVMGetNextInstruction)?)
    }

    pub fn previous(self) -> Option<Value> {
        Self::wrap(query!(
            self,
            self.is_instruction(),
            LLVMGetPreviousInstruction
        )?)
    }

    /// The blocks that a terminator may branch to. A conditional branch has its true target first.
    pub fn successors(self) -> Vec<Block> {
        let count = query!(self, self.is_terminator(), LLVMGetNumSuccessors).unwrap_or(0);
        // SAFETY: each index is below the count.
        (0..count)
            .map(|index| Block(unsafe { llvm::LLVMGetSuccessor(self.0, index) }))
            .collect()
    }

    /// The condition of a conditional branch.
    pub fn condition(self) -> Option<Value> {
        self.source_of(Opcode::LLVMBr)
            .filter(|_| self.successors().len() == 2)
    }

    /// The values of a phi, each with its predecessor.
    pub fn incoming(self) -> Vec<(Value, Block)> {
        let count = query!(self, self.is(Opcode::LLVMPHI), LLVMCountIncoming).unwrap_or(0);
        // SAFETY: each index is below the count.
        let get_block = |index| Block(unsafe { llvm::LLVMGetIncomingBlock(self.0, index) });
        self.operands().zip((0..count).map(get_block)).collect()
    }

    pub fn add_incoming(self, mut value: Value, mut block: Block) {
        query!(
            self,
            self.is(Opcode::LLVMPHI),
            LLVMAddIncoming,
            &mut value.0,
            &mut block.0,
            1
        )
        .expect("a phi");
    }

    pub fn int_predicate(self) -> Option<IntPredicate> {
        query!(self, self.is(Opcode::LLVMICmp), LLVMGetICmpPredicate)
    }

    pub fn float_predicate(self) -> Option<FloatPredicate> {
        query!(self, self.is(Opcode::LLVMFCmp), LLVMGetFCmpPredicate)
    }

    /// The value of a phi for one of its predecessors.
    pub fn get_incoming(self, block: Block) -> Value {
        let mut incoming = self.incoming().into_iter();
        incoming
            .find(|it| it.1 == block)
            .expect("the block is a predecessor")
            .0
    }

    pub fn forbid_signed_wrap(self) {
        query!(
            self,
            self.is_instruction() && self.is(Opcode::LLVMAdd),
            LLVMSetNSW,
            1
        )
        .expect("an addition");
    }
}
