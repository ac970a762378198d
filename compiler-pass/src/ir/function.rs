//! Functions and their blocks.

use super::{Builder, Linkage, Opcode, Type, Value, Visibility, borrow_text};
use llvm_sys::prelude::{LLVMAttributeRef, LLVMBasicBlockRef, LLVMValueRef};
use llvm_sys::{LLVMAttributeFunctionIndex as FUNCTION_INDEX, LLVMCallConv, core as llvm};
use std::iter::successors;
use std::ops::Deref;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Function(pub(super) Value);

impl Deref for Function {
    type Target = Value;

    fn deref(&self) -> &Value {
        &self.0
    }
}

impl Function {
    /// # Safety
    /// `raw` must be a live function whose module nothing else uses meanwhile.
    pub unsafe fn from_raw(raw: LLVMValueRef) -> Self {
        Self(Value(raw))
    }

    pub(super) fn raw(self) -> LLVMValueRef {
        self.0.0
    }

    pub fn signature(self) -> Type {
        self.get_element_type().expect("a function has a type")
    }

    pub fn is_kernel(self) -> bool {
        const PTX_KERNEL: u32 = LLVMCallConv::LLVMPTXKernelCallConv as u32;
        const AMD_KERNEL: u32 = LLVMCallConv::LLVMAMDGPUKERNELCallConv as u32;
        matches!(self.calling_convention(), PTX_KERNEL | AMD_KERNEL)
    }

    pub(super) fn calling_convention(self) -> u32 {
        // SAFETY: the function is live.
        unsafe { llvm::LLVMGetFunctionCallConv(self.raw()) }
    }

    pub fn is_intrinsic(self) -> bool {
        self.name().starts_with("llvm.")
    }

    /// Whether it has a body here that the linker cannot replace with a different one.
    pub fn has_exact_definition(self) -> bool {
        let is_weak = matches!(
            self.linkage(),
            Some(Linkage::LLVMWeakAnyLinkage | Linkage::LLVMLinkOnceAnyLinkage)
        );
        !self.is_declaration() && !is_weak
    }

    pub fn parameters(self) -> Vec<Value> {
        // SAFETY: the function is live, and each index is below the count.
        unsafe {
            let get_parameter = |index| Value(llvm::LLVMGetParam(self.raw(), index));
            (0..llvm::LLVMCountParams(self.raw()))
                .map(get_parameter)
                .collect()
        }
    }

    pub fn blocks(self) -> impl Iterator<Item = Block> {
        // SAFETY: the function and its blocks are live.
        unsafe {
            successors(
                Block::wrap(llvm::LLVMGetFirstBasicBlock(self.raw())),
                |block| Block::wrap(llvm::LLVMGetNextBasicBlock(block.0)),
            )
        }
    }

    pub fn instructions(self) -> impl Iterator<Item = Value> {
        self.blocks().flat_map(Block::instructions)
    }

    /// The first instruction after the `alloca`s that start the entry block.
    pub fn find_body_start(self) -> Option<Value> {
        self.instructions()
            .find(|it| it.get_static_size().is_none())
    }

    pub fn find_returns(self) -> Vec<Value> {
        self.blocks()
            .map(Block::terminator)
            .filter(|it| it.is(Opcode::LLVMRet))
            .collect()
    }

    /// The calls whose callee this is.
    pub fn find_direct_calls(self) -> Vec<Value> {
        let mut calls = self.users();
        calls.retain(|call| call.callee() == Some(self));
        // A call that also passes the function is listed for each use.
        let mut seen = std::collections::HashSet::new();
        calls.retain(|&call| seen.insert(call));
        calls
    }

    pub fn is_address_taken(self) -> bool {
        let is_only_callee =
            |user: &Value| user.callee() == Some(self) && !user.arguments().contains(&self);
        !self.users().iter().all(is_only_callee)
    }

    /// The type of the copy that a `byval` parameter points to.
    pub fn get_by_value_type(self, position: usize) -> Option<Type> {
        let attribute = self.find_attribute(position as u32 + 1, "byval")?;
        // SAFETY: this attribute holds a type.
        Some(Type(unsafe { llvm::LLVMGetTypeAttributeValue(attribute) }))
    }

    /// Gives a declaration internal linkage and an empty entry block, at whose end the builder is.
    pub fn start_definition(self) -> Builder {
        self.set_linkage(
            Linkage::LLVMInternalLinkage,
            Visibility::LLVMDefaultVisibility,
        );
        self.add_attribute("convergent", "");
        // SAFETY: the function is live. A declaration's debug information is not valid for a definition.
        unsafe { llvm_sys::debuginfo::LLVMSetSubprogram(self.raw(), std::ptr::null_mut()) };
        Builder::at_end(self.append_block())
    }

    /// The lanes of a warp on the processor that it is compiled for.
    pub fn get_warp_size(self) -> u32 {
        if self
            .get_attribute("target-cpu")
            .is_some_and(|it| it.starts_with("gfx9"))
        {
            64
        } else {
            32
        }
    }

    pub fn has_result_pointer(self) -> bool {
        self.find_attribute(1, "sret").is_some()
    }

    pub fn append_block(self) -> Block {
        let context = self.module().context();
        // SAFETY: the function and its context are live.
        Block(unsafe { llvm::LLVMAppendBasicBlockInContext(context, self.raw(), c"".as_ptr()) })
    }

    /// The keys of its string attributes.
    pub fn get_string_keys(self) -> Vec<String> {
        // SAFETY: the vector has room for each attribute, and only a string attribute has a key.
        unsafe {
            let count = llvm::LLVMGetAttributeCountAtIndex(self.raw(), FUNCTION_INDEX);
            let mut attributes = vec![std::ptr::null_mut(); count as usize];
            llvm::LLVMGetAttributesAtIndex(self.raw(), FUNCTION_INDEX, attributes.as_mut_ptr());
            attributes.retain(|&it| llvm::LLVMIsStringAttribute(it) != 0);
            let get_key = |attribute| {
                let mut length = 0;
                let start = llvm::LLVMGetStringAttributeKind(attribute, &mut length);
                borrow_text(start, length as usize).to_owned()
            };
            attributes.into_iter().map(get_key).collect()
        }
    }
}

/// The number of one of LLVM's own attributes, or `None` for the key of a string attribute.
fn find_attribute_kind(name: &str) -> Option<u32> {
    // SAFETY: the name is readable.
    Some(unsafe { llvm::LLVMGetEnumAttributeKindForName(name.as_ptr().cast(), name.len()) })
        .filter(|&kind| kind != 0)
}

/// The attributes of a function or a call. Other values have none.
impl Value {
    fn find_attribute(self, index: u32, name: &str) -> Option<LLVMAttributeRef> {
        let (key, length) = (name.as_ptr().cast(), name.len() as u32);
        // SAFETY: each function gets a value of its kind.
        let attribute = unsafe {
            match (find_attribute_kind(name), self.is_function()) {
                (Some(kind), true) => llvm::LLVMGetEnumAttributeAtIndex(self.0, index, kind),
                (None, true) => llvm::LLVMGetStringAttributeAtIndex(self.0, index, key, length),
                _ if !self.is_call() => return None,
                (Some(kind), false) => llvm::LLVMGetCallSiteEnumAttribute(self.0, index, kind),
                (None, false) => llvm::LLVMGetCallSiteStringAttribute(self.0, index, key, length),
            }
        };
        (!attribute.is_null()).then_some(attribute)
    }

    pub fn has_attribute(self, name: &str) -> bool {
        self.find_attribute(FUNCTION_INDEX, name).is_some()
    }

    /// The value of a string attribute.
    pub fn get_attribute(self, key: &str) -> Option<&'static str> {
        let attribute = self.find_attribute(FUNCTION_INDEX, key)?;
        let mut length = 0;
        // SAFETY: it is a string attribute, which the context owns.
        find_attribute_kind(key).is_none().then(|| unsafe {
            let start = llvm::LLVMGetStringAttributeValue(attribute, &mut length);
            borrow_text(start, length as usize)
        })
    }

    /// The number in an attribute of the parameter at `position`, or else of the function.
    pub fn get_numeric_attribute(self, position: Option<usize>, name: &str) -> Option<u64> {
        let index = position.map_or(FUNCTION_INDEX, |position| position as u32 + 1);
        let attribute = self.find_attribute(index, name)?;
        // SAFETY: the attribute is live, and is read only if it holds a number.
        unsafe {
            (llvm::LLVMIsEnumAttribute(attribute) != 0)
                .then(|| llvm::LLVMGetEnumAttributeValue(attribute))
        }
    }

    /// Adds one of LLVM's flags, or else a string attribute with this `value`.
    pub fn add_attribute(self, name: &str, value: &str) {
        assert!(self.is_function() || self.is_call());
        let context = self.module().context();
        // SAFETY: the strings are readable, and each function gets a value of its kind.
        unsafe {
            let attribute = match find_attribute_kind(name) {
                Some(kind) => llvm::LLVMCreateEnumAttribute(context, kind, 0),
                None => llvm::LLVMCreateStringAttribute(
                    context,
                    name.as_ptr().cast(),
                    name.len() as u32,
                    value.as_ptr().cast(),
                    value.len() as u32,
                ),
            };
            if self.is_function() {
                llvm::LLVMAddAttributeAtIndex(self.0, FUNCTION_INDEX, attribute);
            } else {
                llvm::LLVMAddCallSiteAttribute(self.0, FUNCTION_INDEX, attribute);
            }
        }
    }

    pub fn remove_attribute(self, name: &str) {
        let (key, length) = (name.as_ptr().cast(), name.len() as u32);
        // SAFETY: each function gets a value of its kind.
        unsafe {
            match (find_attribute_kind(name), self.is_function()) {
                (Some(kind), true) => {
                    llvm::LLVMRemoveEnumAttributeAtIndex(self.0, FUNCTION_INDEX, kind)
                }
                (None, true) => {
                    llvm::LLVMRemoveStringAttributeAtIndex(self.0, FUNCTION_INDEX, key, length)
                }
                _ if !self.is_call() => {}
                (Some(kind), false) => {
                    llvm::LLVMRemoveCallSiteEnumAttribute(self.0, FUNCTION_INDEX, kind)
                }
                (None, false) => {
                    llvm::LLVMRemoveCallSiteStringAttribute(self.0, FUNCTION_INDEX, key, length)
                }
            }
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Block(pub(super) LLVMBasicBlockRef);

impl Block {
    pub(super) fn wrap(raw: LLVMBasicBlockRef) -> Option<Self> {
        (!raw.is_null()).then_some(Self(raw))
    }

    pub fn function(self) -> Function {
        // SAFETY: the block is live, and in a function.
        Function(Value(unsafe { llvm::LLVMGetBasicBlockParent(self.0) }))
    }

    pub fn instructions(self) -> impl Iterator<Item = Value> {
        // SAFETY: the block is live.
        successors(
            Value::wrap(unsafe { llvm::LLVMGetFirstInstruction(self.0) }),
            |it| it.next(),
        )
    }

    pub fn first(self) -> Value {
        self.instructions().next().expect("a block is not empty")
    }

    pub fn terminator(self) -> Value {
        // SAFETY: the block is live.
        Value::wrap(unsafe { llvm::LLVMGetBasicBlockTerminator(self.0) })
            .expect("a block has a terminator")
    }

    /// The terminators that branch here, once for each edge.
    pub fn find_incoming_branches(self) -> Vec<Value> {
        // SAFETY: the block is live.
        let mut users = Value(unsafe { llvm::LLVMBasicBlockAsValue(self.0) }).users();
        users.retain(|user| user.is_terminator());
        users
    }
}
