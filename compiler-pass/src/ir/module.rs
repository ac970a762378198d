//! Modules: their target, globals and types.

use super::{Builder, Function, GENERIC_SPACE, Linkage, Type, Value, Visibility, borrow_text};
use abi::entry::{self, EntryPoint, IndexType};
use llvm_sys::prelude::{LLVMContextRef, LLVMModuleRef};
use llvm_sys::{LLVMModuleFlagBehavior, comdat, core as llvm, target};
use std::ffi::CString;
use std::iter::successors;

/// What a module's code runs on.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Target {
    Nvptx,
    Amdgcn,
    /// An OpenMP device that is not a GPU.
    OtherDevice,
    Host,
}

#[derive(Clone, Copy)]
pub struct Module(pub(super) LLVMModuleRef);

impl Module {
    /// # Safety
    /// `raw` must be a live module that nothing else uses meanwhile.
    pub unsafe fn from_raw(raw: LLVMModuleRef) -> Self {
        Self(raw)
    }

    pub(super) fn context(self) -> LLVMContextRef {
        // SAFETY: the module is live.
        unsafe { llvm::LLVMGetModuleContext(self.0) }
    }

    /// `None` for code that the pass leaves alone, such as CUDA's.
    pub fn target(self) -> Option<Target> {
        // SAFETY: the triple is a C string that the module owns.
        let triple = unsafe {
            let start = llvm::LLVMGetTarget(self.0);
            borrow_text(start, libc::strlen(start))
        };
        match (triple.split('-').next()?, self.has_flag("openmp-device")) {
            ("nvptx64", true) => Some(Target::Nvptx),
            ("amdgcn", true) => Some(Target::Amdgcn),
            (_, true) => Some(Target::OtherDevice),
            ("x86_64", false) => Some(Target::Host),
            _ => None,
        }
    }

    pub fn get_source_name(self) -> String {
        let mut length = 0;
        // SAFETY: the module is live, and owns the name.
        let name = unsafe { borrow_text(llvm::LLVMGetSourceFileName(self.0, &mut length), length) };
        std::env::var(abi::FORTRAN_SOURCE_VARIABLE).unwrap_or(name.into())
    }

    /// Whether flang compiled it.
    pub fn is_fortran(self) -> bool {
        let key = c"llvm.ident".as_ptr();
        // SAFETY: the vector has room for each node, and a node of this list holds one string.
        unsafe {
            let count = llvm::LLVMGetNamedMetadataNumOperands(self.0, key);
            let mut nodes = vec![std::ptr::null_mut(); count as usize];
            llvm::LLVMGetNamedMetadataOperands(self.0, key, nodes.as_mut_ptr());
            nodes.into_iter().any(|node| {
                let mut length = 0;
                let start = llvm::LLVMGetMDString(llvm::LLVMGetOperand(node, 0), &mut length);
                borrow_text(start, length as usize).contains("flang")
            })
        }
    }

    /// Appends to the named metadata `name`. A link concatenates such lists.
    pub fn add_named_text(self, name: &std::ffi::CStr, text: &str) {
        let context = self.context();
        // SAFETY: the module and its context are live, and the strings are readable.
        unsafe {
            let mut string =
                llvm::LLVMMDStringInContext2(context, text.as_ptr().cast(), text.len());
            let node = llvm::LLVMMDNodeInContext2(context, &mut string, 1);
            llvm::LLVMAddNamedMetadataOperand(
                self.0,
                name.as_ptr(),
                llvm::LLVMMetadataAsValue(context, node),
            );
        }
    }

    pub fn has_flag(self, key: &str) -> bool {
        // SAFETY: the module is live, and the key is readable.
        !unsafe { llvm::LLVMGetModuleFlag(self.0, key.as_ptr().cast(), key.len()) }.is_null()
    }

    /// Adds a flag on whose value all the modules of a link must agree.
    pub fn add_flag(self, key: &str, value: u32) {
        let behavior = LLVMModuleFlagBehavior::LLVMModuleFlagBehaviorError;
        let value = self.integer_type(32).constant(value.into());
        // SAFETY: the module and the constant are live, and the key is readable.
        unsafe {
            llvm::LLVMAddModuleFlag(
                self.0,
                behavior,
                key.as_ptr().cast(),
                key.len(),
                llvm::LLVMValueAsMetadata(value.0),
            )
        }
    }

    pub fn functions(self) -> impl Iterator<Item = Function> {
        // SAFETY: the module and its functions are live.
        unsafe {
            successors(Value::wrap(llvm::LLVMGetFirstFunction(self.0)), |it| {
                Value::wrap(llvm::LLVMGetNextFunction(it.0))
            })
            .map(Function)
        }
    }

    pub fn variables(self) -> impl Iterator<Item = Value> {
        // SAFETY: the module and its variables are live.
        unsafe {
            successors(Value::wrap(llvm::LLVMGetFirstGlobal(self.0)), |it| {
                Value::wrap(llvm::LLVMGetNextGlobal(it.0))
            })
        }
    }

    pub fn find_function(self, name: &str) -> Option<Function> {
        // SAFETY: the module is live, and the name is readable.
        Value::wrap(unsafe {
            llvm::LLVMGetNamedFunctionWithLength(self.0, name.as_ptr().cast(), name.len())
        })
        .map(Function)
    }

    pub fn find_variable(self, name: &str) -> Option<Value> {
        // SAFETY: the module is live, and the name is readable.
        Value::wrap(unsafe {
            llvm::LLVMGetNamedGlobalWithLength(self.0, name.as_ptr().cast(), name.len())
        })
    }

    /// The constructors and destructors of globals.
    pub fn find_initializer_functions(self) -> Vec<Function> {
        let lists = ["llvm.global_ctors", "llvm.global_dtors"].into_iter();
        let entries = lists
            .filter_map(|name| self.find_variable(name)?.initializer())
            .flat_map(Value::members);
        entries
            .filter_map(|entry| entry.members().get(1)?.as_function())
            .collect()
    }

    pub fn add_function(self, name: &str, signature: Type) -> Function {
        // SAFETY: the module and the type are live.
        let function = Function(Value(unsafe {
            llvm::LLVMAddFunction(self.0, c"".as_ptr(), signature.0)
        }));
        function.set_name(name);
        function
    }

    /// A new function with internal linkage, and a builder at the end of its empty entry block.
    pub fn define_function(self, name: &str, signature: Type) -> (Function, Builder) {
        let function = self.add_function(name, signature);
        (function, function.start_definition())
    }

    /// A new variable with internal linkage.
    pub fn add_variable(self, name: &str, initializer: Value, address_space: u32) -> Value {
        // SAFETY: the module and the type are live.
        let variable = Value(unsafe {
            llvm::LLVMAddGlobalInAddressSpace(
                self.0,
                initializer.get_type().0,
                c"".as_ptr(),
                address_space,
            )
        });
        variable.set_name(name);
        variable.set_initializer(initializer);
        variable.set_linkage(
            Linkage::LLVMInternalLinkage,
            Visibility::LLVMDefaultVisibility,
        );
        variable
    }

    /// Lets the linker keep one of the copies of a definition that several objects have.
    pub fn deduplicate(self, definition: Value) {
        definition.set_linkage(
            Linkage::LLVMWeakODRLinkage,
            Visibility::LLVMHiddenVisibility,
        );
        let name = CString::new(definition.name()).unwrap_or_default();
        // SAFETY: the definition is a global, and the name is a C string.
        unsafe {
            comdat::LLVMSetComdat(
                definition.0,
                comdat::LLVMGetOrInsertComdat(self.0, name.as_ptr()),
            )
        }
    }

    pub fn declare(self, entry: &EntryPoint, index_type: IndexType) -> Function {
        let suffix = if entry.is_indexed {
            index_type.suffix
        } else {
            ""
        };
        let name = format!("{}{suffix}", entry.name);
        let function = self
            .find_function(&name)
            .unwrap_or_else(|| self.add_function(&name, self.get_signature(entry, index_type)));
        if entry::COLLECTIVE.contains(entry) {
            function.add_attribute("convergent", "");
        }
        function
    }

    pub(super) fn get_signature(self, entry: &EntryPoint, index_type: IndexType) -> Type {
        let convert = |kind: entry::Type| match kind {
            entry::Type::Void => self.void_type(),
            entry::Type::I1 => self.integer_type(1),
            entry::Type::I8 => self.integer_type(8),
            entry::Type::I16 => self.integer_type(16),
            entry::Type::I32 => self.integer_type(32),
            entry::Type::I64 => self.integer_type(64),
            entry::Type::Index => self.integer_type(index_type.bits),
            entry::Type::Ptr => self.pointer_type(),
        };
        let parameters = Vec::from_iter(entry.parameters.iter().map(|&(_, kind)| convert(kind)));
        convert(entry.result).function_type(&parameters)
    }

    /// A constant structure.
    pub fn create_structure(self, members: &[Value]) -> Value {
        let mut members = Vec::from_iter(members.iter().map(|it| it.0));
        // SAFETY: the context and the members are live.
        Value(unsafe {
            llvm::LLVMConstStructInContext(
                self.context(),
                members.as_mut_ptr(),
                members.len() as u32,
                0,
            )
        })
    }

    /// A constant C string.
    pub fn create_string(self, text: &str) -> Value {
        // SAFETY: the context is live, and the text is readable.
        Value(unsafe {
            llvm::LLVMConstStringInContext2(self.context(), text.as_ptr().cast(), text.len(), 0)
        })
    }

    pub fn void_type(self) -> Type {
        // SAFETY: the context is live.
        Type(unsafe { llvm::LLVMVoidTypeInContext(self.context()) })
    }

    pub fn integer_type(self, bits: u32) -> Type {
        // SAFETY: the context is live.
        Type(unsafe { llvm::LLVMIntTypeInContext(self.context(), bits) })
    }

    /// The alignment that the ABI gives `element`; 1 if it is not sized.
    pub fn get_alignment(self, element: Type) -> u32 {
        if self.get_size(element) == 0 {
            return 1;
        }
        // SAFETY: the layout and the type are live, and the type is sized.
        unsafe {
            target::LLVMABIAlignmentOfType(target::LLVMGetModuleDataLayout(self.0), element.0)
        }
    }

    /// The generic pointer type.
    pub fn pointer_type(self) -> Type {
        // SAFETY: the context is live.
        Type(unsafe { llvm::LLVMPointerTypeInContext(self.context(), GENERIC_SPACE) })
    }

    /// The bytes that an array element of this type takes, or 0 if it has no size.
    pub fn get_size(self, element: Type) -> u64 {
        // SAFETY: the layout and the type are live, and the type is measured only if it is sized.
        unsafe {
            let layout = target::LLVMGetModuleDataLayout(self.0);
            if llvm::LLVMTypeIsSized(element.0) == 0 {
                0
            } else {
                target::LLVMABISizeOfType(layout, element.0)
            }
        }
    }

    pub(super) fn get_scope_id(self, name: &str) -> u32 {
        // SAFETY: the context is live, and the name is readable.
        unsafe { llvm::LLVMGetSyncScopeID(self.context(), name.as_ptr().cast(), name.len()) }
    }

    pub(super) fn get_metadata_id(self, name: &str) -> u32 {
        // SAFETY: the context is live, and the name is readable.
        unsafe {
            llvm::LLVMGetMDKindIDInContext(self.context(), name.as_ptr().cast(), name.len() as u32)
        }
    }
}
