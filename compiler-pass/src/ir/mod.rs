//! A thin layer over LLVM's C interface.
//!
//! Handles are plain copies of LLVM's pointers. They are valid while the pass runs on their module,
//! until they are erased; every `unsafe` block here relies on that. A query that applies to only one
//! kind of value checks the kind first, so IR of an unexpected shape never reaches an invalid cast.

/// Calls a function of LLVM on `$value` if `$condition` shows that it is of the kind required.
macro_rules! query {
    ($value:expr, $condition:expr, $function:ident $(, $argument:expr)*) => {
        // SAFETY: the value is live, and the condition has checked its kind.
        $condition.then(|| unsafe { llvm::$function($value.0 $(, $argument)*) })
    };
}

mod builder;
mod call;
mod function;
mod global;
mod loops;
mod memory_access;
mod module;
mod types;
mod utilities;
mod value;

pub use builder::Builder;
pub use call::Call;
pub use function::{Block, Function};
pub use llvm_sys::{
    LLVMAtomicOrdering as Ordering, LLVMAtomicRMWBinOp as AtomicOperation,
    LLVMIntPredicate as IntPredicate, LLVMLinkage as Linkage, LLVMOpcode as Opcode,
    LLVMRealPredicate as FloatPredicate, LLVMVisibility as Visibility,
};
pub use loops::{Expression, Loop, Progression};
pub use module::{Module, Target};
pub use types::Type;
pub use utilities::Location;
pub use value::Value;

pub const GENERIC_SPACE: u32 = 0;
pub const GLOBAL_SPACE: u32 = 1;
pub const SHARED_SPACE: u32 = 3;
pub const CONSTANT_SPACE: u32 = 4;
pub const PRIVATE_SPACE: u32 = 5;

/// The text of one of LLVM's strings, or nothing if it is not UTF-8.
///
/// # Safety
/// `start` must be null, or readable for `length` bytes for as long as the result is used.
unsafe fn borrow_text<'a>(start: *const std::ffi::c_char, length: usize) -> &'a str {
    if start.is_null() {
        return "";
    }
    // SAFETY: the caller's contract.
    str::from_utf8(unsafe { std::slice::from_raw_parts(start.cast(), length) }).unwrap_or_default()
}
