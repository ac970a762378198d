//! Instructions that access or allocate memory.

use super::{Opcode, Ordering, Type, Value};
use llvm_sys::core as llvm;

impl Value {
    /// The pointer through which a load, a store or an atomic operation accesses memory, with its
    /// operand index.
    pub fn get_address(self) -> Option<(usize, Value)> {
        let index = match self.opcode()? {
            Opcode::LLVMLoad | Opcode::LLVMAtomicRMW | Opcode::LLVMAtomicCmpXchg => 0,
            Opcode::LLVMStore => 1,
            _ => return None,
        };
        Some((index, self.operand(index)))
    }

    /// Whether this is an instruction other than those known to work on registers alone.
    pub fn may_access_memory(self) -> bool {
        use Opcode::*;
        self.opcode().is_some_and(|opcode| {
            !matches!(
                opcode,
                LLVMRet
                    | LLVMBr
                    | LLVMSwitch
                    | LLVMUnreachable
                    | LLVMPHI
                    | LLVMSelect
                    | LLVMFreeze
                    | LLVMAlloca
                    | LLVMAdd
                    | LLVMSub
                    | LLVMMul
                    | LLVMUDiv
                    | LLVMSDiv
                    | LLVMURem
                    | LLVMSRem
                    | LLVMICmp
                    | LLVMShl
                    | LLVMLShr
                    | LLVMAShr
                    | LLVMAnd
                    | LLVMOr
                    | LLVMXor
                    | LLVMFNeg
                    | LLVMFAdd
                    | LLVMFSub
                    | LLVMFMul
                    | LLVMFDiv
                    | LLVMFRem
                    | LLVMFCmp
                    | LLVMTrunc
                    | LLVMZExt
                    | LLVMSExt
                    | LLVMFPToUI
                    | LLVMFPToSI
                    | LLVMUIToFP
                    | LLVMSIToFP
                    | LLVMFPTrunc
                    | LLVMFPExt
                    | LLVMPtrToInt
                    | LLVMIntToPtr
                    | LLVMBitCast
                    | LLVMAddrSpaceCast
                    | LLVMGetElementPtr
                    | LLVMExtractElement
                    | LLVMInsertElement
                    | LLVMShuffleVector
                    | LLVMExtractValue
                    | LLVMInsertValue
            )
        })
    }

    fn has_alignment(self) -> bool {
        self.is_variable() || self.is(Opcode::LLVMAlloca) || self.get_address().is_some()
    }

    pub fn is_volatile(self) -> bool {
        query!(self, self.get_address().is_some(), LLVMGetVolatile).is_some_and(|it| it != 0)
    }

    pub fn get_atomic_operation(self) -> Option<super::AtomicOperation> {
        query!(self, self.is(Opcode::LLVMAtomicRMW), LLVMGetAtomicRMWBinOp)
    }

    /// The alignment of a variable or an access; 0 for anything else.
    pub fn alignment(self) -> u32 {
        query!(self, self.has_alignment(), LLVMGetAlignment).unwrap_or(0)
    }

    pub fn set_alignment(self, alignment: u32) {
        query!(self, self.has_alignment(), LLVMSetAlignment, alignment)
            .expect("a variable or an access");
    }

    pub fn set_argument_alignment(self, position: usize, alignment: u32) {
        query!(
            self,
            position < self.arguments().len(),
            LLVMSetInstrParamAlignment,
            position as u32 + 1,
            alignment
        )
        .expect("a call with that argument");
    }

    /// The ordering of an atomic access or a fence.
    pub fn ordering(self) -> Option<Ordering> {
        let is_atomic = query!(self, self.is_instruction(), LLVMIsAtomic).is_some_and(|it| it != 0);
        query!(
            self,
            self.is(Opcode::LLVMAtomicCmpXchg),
            LLVMGetCmpXchgSuccessOrdering
        )
        .or_else(|| query!(self, is_atomic, LLVMGetOrdering))
    }

    /// Lets a load or a store race with stores of the same value.
    pub fn make_unordered(self) {
        let is_access = self.is(Opcode::LLVMLoad) || self.is(Opcode::LLVMStore);
        query!(
            self,
            is_access,
            LLVMSetOrdering,
            Ordering::LLVMAtomicOrderingUnordered
        )
        .expect("a load or a store");
    }

    /// Whether this is an atomic access or a fence with the synchronization scope `name`.
    pub fn has_scope(self, name: &str) -> bool {
        query!(self, self.ordering().is_some(), LLVMGetAtomicSyncScopeID)
            .is_some_and(|scope| scope == self.module().get_scope_id(name))
    }

    /// Attaches an empty node, whose `kind` is the information.
    pub fn add_metadata(self, kind: &str) {
        let (context, kind) = (self.module().context(), self.module().get_metadata_id(kind));
        // SAFETY: the context is live, and the node has no operands.
        let node = unsafe {
            llvm::LLVMMetadataAsValue(
                context,
                llvm::LLVMMDNodeInContext2(context, std::ptr::null_mut(), 0),
            )
        };
        query!(self, self.is_instruction(), LLVMSetMetadata, kind, node);
    }

    pub fn remove_metadata(self, kind: &str) {
        let kind = self.module().get_metadata_id(kind);
        query!(
            self,
            self.is_instruction(),
            LLVMSetMetadata,
            kind,
            std::ptr::null_mut()
        );
    }

    /// The type of an `alloca`'s elements, of a global's contents, or that a `getelementptr` indexes.
    pub fn get_element_type(self) -> Option<Type> {
        query!(self, self.is(Opcode::LLVMAlloca), LLVMGetAllocatedType)
            .or_else(|| query!(self, self.is_global(), LLVMGlobalGetValueType))
            .or_else(|| {
                query!(
                    self,
                    self.is(Opcode::LLVMGetElementPtr),
                    LLVMGetGEPSourceElementType
                )
            })
            .map(Type)
    }

    /// The bytes of an `alloca` in the entry block with a constant length.
    pub fn get_static_size(self) -> Option<u64> {
        let length = self.source_of(Opcode::LLVMAlloca)?.as_integer()?;
        let is_static = self.block() == self.enclosing_function()?.blocks().next();
        let element_size = self.module().get_size(self.get_element_type()?);
        is_static.then_some(element_size.saturating_mul(length as u64))
    }
}
