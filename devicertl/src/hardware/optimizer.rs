//! Ways to tell LLVM something, or keep it from LLVM, when a program is linked. The finishing step
//! leaves these operations verbatim, so that its own optimisation does not undo them.

use crate::hardware::environment;

unsafe extern "C" {
    safe fn primitive_opaque_pointer(pointer: *mut u8) -> *mut u8;
    safe fn primitive_escape(pointer: *const u8);
}

/// The same pointer, which the OpenMP optimiser can follow only after the runtime is inlined.
/// Before that it reasons about all callers at once, slowly and in LLVM 22 not always rightly. One
/// opaque use of a variable hides all of them.
#[inline]
pub fn make_pointer_opaque<V>(pointer: *mut V) -> *mut V {
    primitive_opaque_pointer(pointer.cast()).cast()
}

/// `value & mask`, even where the mask is redundant here: it shows later which bits are clear.
#[inline(never)]
#[unsafe(link_section = "devicertl.verbatim")]
pub fn keep_bits(value: u32, mask: u32) -> u32 {
    value & mask
}

/// 1, at the cost of a load.
#[inline]
pub fn opaque_one() -> u32 {
    // Only the host knows that the device's number is small.
    1 + (environment::device().device_number >> 31)
}

/// Keeps the optimiser, for good, from following what `pointer` leads to.
#[inline]
pub fn escape<V>(pointer: *const V) {
    primitive_escape(pointer.cast());
}
