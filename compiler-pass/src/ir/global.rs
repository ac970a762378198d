//! Global values and constant expressions.

use super::{Linkage, Type, Value, Visibility, borrow_text};
use llvm_sys::core as llvm;

impl Value {
    pub fn initializer(self) -> Option<Value> {
        Self::wrap(query!(self, self.is_variable(), LLVMGetInitializer)?)
    }

    pub fn set_initializer(self, value: Value) {
        assert_eq!(self.get_element_type(), Some(value.get_type()));
        query!(self, self.is_variable(), LLVMSetInitializer, value.0).expect("a variable");
    }

    pub fn is_read_only(self) -> bool {
        query!(self, self.is_variable(), LLVMIsGlobalConstant).is_some_and(|it| it != 0)
    }

    /// Makes a variable a constant whose address is not significant.
    pub fn make_read_only(self) {
        query!(self, self.is_variable(), LLVMSetGlobalConstant, 1).expect("a variable");
        query!(
            self,
            true,
            LLVMSetUnnamedAddress,
            llvm_sys::LLVMUnnamedAddr::LLVMGlobalUnnamedAddr
        );
    }

    pub fn is_declaration(self) -> bool {
        query!(self, self.is_global(), LLVMIsDeclaration).is_some_and(|it| it != 0)
    }

    pub fn linkage(self) -> Option<Linkage> {
        query!(self, self.is_global(), LLVMGetLinkage)
    }

    pub fn has_local_linkage(self) -> bool {
        matches!(
            self.linkage(),
            Some(Linkage::LLVMInternalLinkage | Linkage::LLVMPrivateLinkage)
        )
    }

    pub fn set_linkage(self, linkage: Linkage, visibility: Visibility) {
        query!(self, self.is_global(), LLVMSetLinkage, linkage).expect("a global");
        query!(self, true, LLVMSetVisibility, visibility);
    }

    pub fn section(self) -> &'static str {
        let start = query!(self, self.is_variable(), LLVMGetSection).filter(|it| !it.is_null());
        // SAFETY: a section's name is a C string that the context owns.
        start.map_or("", |start| unsafe {
            borrow_text(start, libc::strlen(start))
        })
    }

    pub fn set_section(self, name: &std::ffi::CStr) {
        query!(self, self.is_variable(), LLVMSetSection, name.as_ptr()).expect("a variable");
    }

    pub fn subtract_constant(self, other: Value) -> Value {
        let are_constants = self.is_constant() && other.is_constant();
        Self(query!(self, are_constants, LLVMConstSub, other.0).expect("constants"))
    }

    pub fn truncate_constant(self, integer_type: Type) -> Value {
        Self(query!(self, self.is_constant(), LLVMConstTrunc, integer_type.0).expect("a constant"))
    }

    /// A constant pointer, in the address space of `pointer_type`.
    pub fn cast_constant(self, pointer_type: Type) -> Value {
        Self(
            query!(
                self,
                self.is_constant(),
                LLVMConstPointerCast,
                pointer_type.0
            )
            .expect("a constant"),
        )
    }

    /// The address that a constant pointer holds.
    pub fn get_constant_address(self, integer_type: Type) -> Value {
        Self(
            query!(self, self.is_constant(), LLVMConstPtrToInt, integer_type.0)
                .expect("a constant"),
        )
    }
}
