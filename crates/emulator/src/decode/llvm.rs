//! A thin reader over LLVM's C API, which reaches what `inkwell`'s types do not.
//!
//! Handles are valid while the module being decoded lives, and do not leave the decoder. As in the
//! C API, an accessor is for the kind of value that it names; callers match on the kind first.

use inkwell::llvm_sys::LLVMAttributeFunctionIndex;
use inkwell::llvm_sys::core::*;
use inkwell::llvm_sys::prelude::*;
use inkwell::llvm_sys::target::*;
pub use inkwell::llvm_sys::{
    LLVMAtomicOrdering as Ordering, LLVMAtomicRMWBinOp as Update, LLVMIntPredicate as Predicate,
    LLVMOpcode as Opcode, LLVMRealPredicate as FloatPredicate, LLVMTypeKind as TypeKind,
    LLVMValueKind as ValueKind,
};
use std::ffi::{CStr, c_char};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Value(LLVMValueRef);
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Type(LLVMTypeRef);
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Block(LLVMBasicBlockRef);
#[derive(Clone, Copy)]
pub struct Module(pub LLVMModuleRef);

/// Defines methods whose bodies call the C API on `$this`, the raw handle.
macro_rules! accessors {
    ($owner:ty, $this:ident { $(fn $name:ident($($argument:ident: $type:ty),*) -> $result:ty $body:block)* }) => {
        impl $owner {$(
            pub fn $name(self $(, $argument: $type)*) -> $result {
                let $this = self.0;
                // SAFETY: the handle is live and of the accessor's kind, as this module requires.
                unsafe { $body }
            }
        )*}
    };
}

/// Walks one of LLVM's null-terminated lists.
///
/// # Safety
/// `next` must be the successor function of the live list that starts at `first`.
unsafe fn list<T>(
    first: *mut T,
    next: unsafe extern "C" fn(*mut T) -> *mut T,
) -> impl Iterator<Item = *mut T> {
    let present = |item: *mut T| (!item.is_null()).then_some(item);
    // SAFETY: the item is a member of the list.
    std::iter::successors(present(first), move |&item| present(unsafe { next(item) }))
}

/// Copies the bytes whose address `get` returns and whose length it stores.
///
/// # Safety
/// That many bytes must be readable at the address, unless there are none.
unsafe fn bytes<Length: Default + Copy + TryInto<usize>>(
    get: impl FnOnce(*mut Length) -> *const c_char,
) -> Vec<u8> {
    let mut length = Length::default();
    let start = get(&raw mut length);
    match length.try_into() {
        // SAFETY: the caller vouches for the range.
        Ok(length @ 1..) => unsafe { std::slice::from_raw_parts(start.cast(), length) }.to_vec(),
        _ => Vec::new(),
    }
}

fn text(bytes: Vec<u8>) -> String {
    String::from_utf8_lossy(&bytes).into_owned()
}

/// # Safety
/// `message` must come from LLVM and be the caller's to dispose of.
unsafe fn take_message(message: *mut c_char) -> String {
    // SAFETY: the caller vouches for the message.
    unsafe {
        let copy = CStr::from_ptr(message).to_string_lossy().trim().to_owned();
        LLVMDisposeMessage(message);
        copy
    }
}

/// The type that an attribute such as `byval` carries, which `find` looks up by its number.
///
/// # Safety
/// `find` must return null or a live attribute of that kind.
unsafe fn attribute_type(name: &str, find: impl FnOnce(u32) -> LLVMAttributeRef) -> Option<Type> {
    // SAFETY: the caller vouches for the attribute.
    unsafe {
        let attribute = find(LLVMGetEnumAttributeKindForName(
            name.as_ptr().cast(),
            name.len(),
        ));
        (!attribute.is_null()).then(|| Type(LLVMGetTypeAttributeValue(attribute)))
    }
}

/// # Safety
/// `attribute` must be null or a live string attribute.
unsafe fn attribute_text(attribute: LLVMAttributeRef) -> Option<String> {
    // SAFETY: the caller vouches for the attribute.
    let value = || unsafe { bytes(|length| LLVMGetStringAttributeValue(attribute, length)) };
    (!attribute.is_null()).then(|| text(value()))
}

accessors!(Module, this {
    fn functions() -> Vec<Value> { list(LLVMGetFirstFunction(this), LLVMGetNextFunction).map(Value).collect() }
    fn variables() -> Vec<Value> { list(LLVMGetFirstGlobal(this), LLVMGetNextGlobal).map(Value).collect() }
    fn size_of(ty: Type) -> u64 { LLVMABISizeOfType(LLVMGetModuleDataLayout(this), ty.0) }
    fn bits_of(ty: Type) -> u32 { LLVMSizeOfTypeInBits(LLVMGetModuleDataLayout(this), ty.0) as u32 }
    fn alignment_of(ty: Type) -> u64 { LLVMABIAlignmentOfType(LLVMGetModuleDataLayout(this), ty.0).into() }
    fn field_offset(ty: Type, field: u32) -> u64 { LLVMOffsetOfElement(LLVMGetModuleDataLayout(this), ty.0, field) }
    fn scope_id(name: &str) -> u32 { LLVMGetSyncScopeID(LLVMGetModuleContext(this), name.as_ptr().cast(), name.len()) }
    fn constant_word(constant: Value, word: u32) -> u64 {
        // A builder folds operations on constants, so nothing is inserted anywhere.
        let context = LLVMGetModuleContext(this);
        let builder = LLVMCreateBuilderInContext(context);
        let integer = LLVMIntTypeInContext(context, Module(this).bits_of(constant.ty()));
        let shift = LLVMConstInt(integer, u64::from(word) * 64, 0);
        let shifted = LLVMBuildLShr(builder, LLVMConstBitCast(constant.0, integer), shift, c"".as_ptr());
        let low = LLVMBuildIntCast2(builder, shifted, LLVMInt64TypeInContext(context), 0, c"".as_ptr());
        LLVMDisposeBuilder(builder);
        LLVMConstIntGetZExtValue(low)
    }
    fn number_attached(function: Value, kind: &str) -> Option<u64> {
        let context = LLVMGetModuleContext(this);
        let kind = LLVMGetMDKindIDInContext(context, kind.as_ptr().cast(), kind.len() as u32);
        let mut count = 0;
        let entries = LLVMGlobalCopyAllMetadata(function.0, &mut count);
        let found = (0..count as u32).find(|&index| LLVMValueMetadataEntriesGetKind(entries, index) == kind);
        let node = found.map(|index| LLVMMetadataAsValue(context, LLVMValueMetadataEntriesGetMetadata(entries, index)));
        LLVMDisposeValueMetadataEntries(entries);
        node.map(|node| Value(node).operand(0).integer())
    }
});

accessors!(Type, this {
    fn kind() -> TypeKind { LLVMGetTypeKind(this) }
    fn is_sized() -> bool { LLVMTypeIsSized(this) != 0 }
    fn address_space() -> u32 { LLVMGetPointerAddressSpace(this) }
    fn element() -> Type { Type(LLVMGetElementType(this)) }
    fn array_length() -> u64 { LLVMGetArrayLength2(this) }
    fn vector_length() -> Option<u32> { (LLVMGetTypeKind(this) == TypeKind::LLVMVectorTypeKind).then(|| LLVMGetVectorSize(this)) }
    fn field_count() -> u32 { LLVMCountStructElementTypes(this) }
    fn field(index: u32) -> Type { Type(LLVMStructGetTypeAtIndex(this, index)) }
    fn parameter_count() -> u32 { LLVMCountParamTypes(this) }
    fn is_variadic() -> bool { LLVMIsFunctionVarArg(this) != 0 }
});

impl Type {
    /// The element of a vector; any other type itself.
    pub fn scalar(self) -> Self {
        self.vector_length().map_or(self, |_| self.element())
    }
}

accessors!(Block, this {
    fn instructions() -> impl Iterator<Item = Value> { list(LLVMGetFirstInstruction(this), LLVMGetNextInstruction).map(Value) }
    fn terminator() -> Value { Value(LLVMGetBasicBlockTerminator(this)) }
});

accessors!(Value, this {
    fn kind() -> ValueKind { LLVMGetValueKind(this) }
    fn ty() -> Type { Type(LLVMTypeOf(this)) }
    fn name() -> String { text(bytes(|length| LLVMGetValueName2(this, length))) }
    fn text() -> String { take_message(LLVMPrintValueToString(this)) }
    fn users() -> impl Iterator<Item = Value> { list(LLVMGetFirstUse(this), LLVMGetNextUse).map(|edge| Value(LLVMGetUser(edge))) }
    fn operand(index: u32) -> Value { Value(LLVMGetOperand(this, index)) }
    fn operand_count() -> u32 { LLVMGetNumOperands(this) as u32 }
    fn alignment() -> u64 { LLVMGetAlignment(this).into() }

    fn integer() -> u64 { LLVMConstIntGetZExtValue(this) }
    fn element(index: u32) -> Value { Value(LLVMGetAggregateElement(this, index)) }
    // The binding declares the pointer to the length as a number.
    fn raw_data() -> Vec<u8> { bytes(|length: *mut usize| LLVMGetRawDataValues(this, length as usize)) }

    fn is_declaration() -> bool { LLVMIsDeclaration(this) != 0 }
    fn is_constant_variable() -> bool { LLVMIsGlobalConstant(this) != 0 }
    fn value_type() -> Type { Type(LLVMGlobalGetValueType(this)) }
    fn initializer() -> Value { Value(LLVMGetInitializer(this)) }
    fn calling_convention() -> u32 { LLVMGetFunctionCallConv(this) }
    fn parameters() -> Vec<Value> { list(LLVMGetFirstParam(this), LLVMGetNextParam).map(Value).collect() }
    fn blocks() -> Vec<Block> { list(LLVMGetFirstBasicBlock(this), LLVMGetNextBasicBlock).map(Block).collect() }
    fn parameter_attribute(index: u32, name: &str) -> Option<Type> {
        attribute_type(name, |kind| LLVMGetEnumAttributeAtIndex(this, index + 1, kind))
    }
    fn string_attribute(key: &str) -> Option<String> {
        attribute_text(LLVMGetStringAttributeAtIndex(this, LLVMAttributeFunctionIndex, key.as_ptr().cast(), key.len() as u32))
    }

    fn opcode() -> Opcode {
        if LLVMIsAConstantExpr(this).is_null() { LLVMGetInstructionOpcode(this) } else { LLVMGetConstOpcode(this) }
    }
    fn block() -> Block { Block(LLVMGetInstructionParent(this)) }
    fn line() -> u32 { LLVMGetDebugLocLine(this) }
    fn file() -> String { text(bytes(|length| LLVMGetDebugLocFilename(this, length))) }
    fn predicate() -> Predicate { LLVMGetICmpPredicate(this) }
    fn float_predicate() -> FloatPredicate { LLVMGetFCmpPredicate(this) }
    fn allocated_type() -> Type { Type(LLVMGetAllocatedType(this)) }
    fn indexed_type() -> Type { Type(LLVMGetGEPSourceElementType(this)) }
    fn indices() -> Vec<u32> { std::slice::from_raw_parts(LLVMGetIndices(this), LLVMGetNumIndices(this) as usize).to_vec() }
    fn shuffle_source(index: u32) -> Option<usize> { LLVMGetMaskValue(this, index).try_into().ok() }
    fn is_volatile() -> bool { LLVMGetVolatile(this) != 0 }
    fn ordering() -> Ordering { LLVMGetOrdering(this) }
    fn success_ordering() -> Ordering { LLVMGetCmpXchgSuccessOrdering(this) }
    fn scope_id() -> u32 { LLVMGetAtomicSyncScopeID(this) }
    fn update() -> Update { LLVMGetAtomicRMWBinOp(this) }
    fn successors() -> Vec<Block> { (0..LLVMGetNumSuccessors(this)).map(|index| Block(LLVMGetSuccessor(this, index))).collect() }
    fn case_value(successor: u32) -> Value { Value(LLVMGetSwitchCaseValue(this, successor)) }
    fn incoming(from: Block) -> Option<Value> {
        let index = (0..LLVMCountIncoming(this)).find(|&index| LLVMGetIncomingBlock(this, index) == from.0);
        index.map(|index| Value(LLVMGetIncomingValue(this, index)))
    }
    fn callee() -> Value { Value(LLVMGetCalledValue(this)) }
    fn callee_type() -> Type { Type(LLVMGetCalledFunctionType(this)) }
    fn arguments() -> Vec<Value> { (0..LLVMGetNumArgOperands(this)).map(|index| Value(LLVMGetOperand(this, index))).collect() }
    fn argument_attribute(index: u32, name: &str) -> Option<Type> {
        attribute_type(name, |kind| LLVMGetCallSiteEnumAttribute(this, index + 1, kind))
    }
    fn call_attribute(key: &str) -> Option<String> {
        attribute_text(LLVMGetCallSiteStringAttribute(this, LLVMAttributeFunctionIndex, key.as_ptr().cast(), key.len() as u32))
    }
    fn assembly() -> String { text(bytes(|length| LLVMGetInlineAsmAsmString(this, length))) }
});

impl Value {
    pub fn operands(self) -> Vec<Self> {
        (0..self.operand_count())
            .map(|index| self.operand(index))
            .collect()
    }
}
