//! Types and constants.

use super::Value;
use llvm_sys::prelude::LLVMTypeRef;
use llvm_sys::{LLVMTypeKind as Kind, core as llvm};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Type(pub(super) LLVMTypeRef);

impl Type {
    fn kind(self) -> Kind {
        // SAFETY: the type is live.
        unsafe { llvm::LLVMGetTypeKind(self.0) }
    }

    pub fn is_void(self) -> bool {
        self.kind() == Kind::LLVMVoidTypeKind
    }

    pub fn integer_bits(self) -> Option<u32> {
        // SAFETY: it is an integer type.
        (self.kind() == Kind::LLVMIntegerTypeKind)
            .then(|| unsafe { llvm::LLVMGetIntTypeWidth(self.0) })
    }

    /// The width of `float` or `double`.
    pub fn float_bits(self) -> Option<u32> {
        match self.kind() {
            Kind::LLVMFloatTypeKind => Some(32),
            Kind::LLVMDoubleTypeKind => Some(64),
            _ => None,
        }
    }

    /// The address space of a scalar pointer.
    pub fn address_space(self) -> Option<u32> {
        // SAFETY: it is a pointer type.
        (self.kind() == Kind::LLVMPointerTypeKind)
            .then(|| unsafe { llvm::LLVMGetPointerAddressSpace(self.0) })
    }

    /// The parameter types of a function type; none for any other.
    pub fn parameters(self) -> Vec<Type> {
        if self.kind() != Kind::LLVMFunctionTypeKind {
            return Vec::new();
        }
        // SAFETY: it is a function type, and the vector has room for each parameter.
        unsafe {
            let mut types = vec![std::ptr::null_mut(); llvm::LLVMCountParamTypes(self.0) as usize];
            llvm::LLVMGetParamTypes(self.0, types.as_mut_ptr());
            types.into_iter().map(Type).collect()
        }
    }

    /// Panics unless this is a function type.
    pub fn result(self) -> Type {
        assert_eq!(self.kind(), Kind::LLVMFunctionTypeKind);
        // SAFETY: it is a function type.
        Type(unsafe { llvm::LLVMGetReturnType(self.0) })
    }

    /// Whether this is a floating-point type of more than 64 bits.
    pub fn is_extended_float(self) -> bool {
        matches!(
            self.kind(),
            Kind::LLVMX86_FP80TypeKind | Kind::LLVMFP128TypeKind
        )
    }

    /// The members of a structure; none for any other type.
    pub fn members(self) -> Vec<Type> {
        // SAFETY: it is a structure, and each index is below the count.
        unsafe {
            let count = (self.kind() == Kind::LLVMStructTypeKind)
                .then(|| llvm::LLVMCountStructElementTypes(self.0));
            (0..count.unwrap_or(0))
                .map(|index| Type(llvm::LLVMStructGetTypeAtIndex(self.0, index)))
                .collect()
        }
    }

    /// Whether this is a pointer, `float`, `double` or an integer of up to 64 bits.
    pub fn is_word(self) -> bool {
        self.address_space().is_some()
            || self
                .integer_bits()
                .or(self.float_bits())
                .is_some_and(|bits| bits <= u64::BITS)
    }

    /// Whether this is an array of integers or reals, in any number of dimensions.
    pub fn is_array_of_numbers(self) -> bool {
        // SAFETY: the type is live, and is an array.
        let element = (self.kind() == Kind::LLVMArrayTypeKind)
            .then(|| Type(unsafe { llvm::LLVMGetElementType(self.0) }));
        element.is_some_and(|it| {
            it.is_array_of_numbers() || (it.is_word() && it.address_space().is_none())
        })
    }

    pub fn may_hold_pointer(self) -> bool {
        self.address_space().is_some() || self.is_composite()
    }

    /// Whether this is a structure, an array or a vector.
    pub fn is_composite(self) -> bool {
        matches!(
            self.kind(),
            Kind::LLVMStructTypeKind | Kind::LLVMArrayTypeKind | Kind::LLVMVectorTypeKind
        )
    }

    /// The type of a function that returns this type.
    pub fn function_type(self, parameters: &[Type]) -> Type {
        let mut types = Vec::from_iter(parameters.iter().map(|it| it.0));
        // SAFETY: the types are live.
        Type(unsafe { llvm::LLVMFunctionType(self.0, types.as_mut_ptr(), types.len() as u32, 0) })
    }

    pub fn array_type(self, length: u64) -> Type {
        // SAFETY: the type is live.
        Type(unsafe { llvm::LLVMArrayType2(self.0, length) })
    }

    /// The low bits of `bits`, in an integer type.
    pub fn constant(self, bits: u64) -> Value {
        let width = self.integer_bits().expect("a constant has an integer type");
        let bits = bits & !u64::MAX.unbounded_shl(width);
        // SAFETY: it is an integer type, which the bits fit.
        Value(unsafe { llvm::LLVMConstInt(self.0, bits, 0) })
    }

    pub fn zero(self) -> Value {
        // SAFETY: the type is live.
        Value(unsafe { llvm::LLVMConstNull(self.0) })
    }

    pub fn poison(self) -> Value {
        // SAFETY: the type is live.
        Value(unsafe { llvm::LLVMGetPoison(self.0) })
    }

    /// A constant of this structure or array type.
    pub fn aggregate(self, members: &[Value]) -> Value {
        let mut members = Vec::from_iter(members.iter().map(|it| it.0));
        let (start, count) = (members.as_mut_ptr(), members.len());
        // SAFETY: the members are live, and each call gets a type of its kind.
        Value(unsafe {
            match self.kind() {
                Kind::LLVMStructTypeKind => llvm::LLVMConstNamedStruct(self.0, start, count as u32),
                Kind::LLVMArrayTypeKind => {
                    llvm::LLVMConstArray2(llvm::LLVMGetElementType(self.0), start, count as u64)
                }
                kind => panic!("{kind:?} is not an aggregate"),
            }
        })
    }
}
