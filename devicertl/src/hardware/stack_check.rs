//! Checks of the hardware stack, which no GPU makes itself. The compiler pass inserts them where
//! the back end cannot bound a kernel's stack.

use crate::hardware::{diagnostics, environment, primitives};
use crate::{Target, shared};

/// Stack addresses are compared in this many bits, which exceed every target's largest stack.
const OFFSET_BITS: u32 = 22;

shared! {
    /// The stack pointer at the kernel's start.
    static STACK_BASE: u32;
}

/// Records where the stack starts, on a target where that is not address 0.
#[inline(always)]
pub fn mark_base<T: Target>() {
    if T::get_stack_size().is_none() {
        STACK_BASE.set(get_offset());
    }
}

#[inline(always)]
fn get_offset() -> u32 {
    primitives::get_stack_pointer() % (1 << OFFSET_BITS)
}

/// Stops the kernel unless the stack has room for `required_size` more bytes. Where the device
/// cannot query the stack's size, that is `reserved_size` or what the user has set.
#[inline(always)]
pub fn check<T: Target>(required_size: u64, reserved_size: u64) {
    let (used_size, limit) = match T::get_stack_size() {
        Some(size) => (get_offset(), size.into()),
        None => {
            // The stack may grow in either direction.
            let unused_bits = u32::BITS - OFFSET_BITS;
            let distance = (get_offset().wrapping_sub(STACK_BASE.get()) << unused_bits) as i32;
            let limit = environment::get_image_record().stack_size;
            (
                distance.unsigned_abs() >> unused_bits,
                limit.max(reserved_size),
            )
        }
    };
    let total_size = required_size.saturating_add(used_size.into());
    if total_size > limit {
        let format = c"devicertl: stack overflow: a thread needs at least %lu bytes of stack and \
                       has %lu; set LIBOMPTARGET_STACK_SIZE to a larger number of bytes\n";
        // SAFETY: nothing returns from here, and the format takes two numbers.
        unsafe {
            primitives::discard_stack();
            diagnostics::fail_with::<T>(format, [total_size, limit, 0, 0])
        }
    }
}
