//! Stand-ins for `libcuda.so` and `libhsa-runtime64.so`, so that an unmodified offload program runs
//! under the real libomptarget with its kernels on the emulator.
//!
//! Every operation completes before its call returns, so streams, events and queues hold no work.
//! The settings come from the environment, as `docs/emulator.md` lists.

/// Exports C functions whose bodies trust their caller as the real driver does.
macro_rules! driver_functions {
    ($(fn $name:ident($($argument:ident: $type:ty),* $(,)?) $(-> $result:ty)? $body:block)*) => {$(
        /// # Safety
        /// The arguments must be as the vendor's driver requires. Any thread may call it.
        #[unsafe(no_mangle)]
        #[allow(non_snake_case, unused_unsafe)]
        pub unsafe extern "C" fn $name($($argument: $type),*) $(-> $result)? {
            let _call = crate::calls::Call::enter(stringify!($name));
            // SAFETY: pointers are valid for what the API does with them, and handles are this driver's own.
            unsafe { $body }
        }
    )*};
}

/// Exports C functions that have nothing to do here, and succeed whatever their arguments.
macro_rules! succeeding_functions {
    ($($name:ident),* $(,)?) => {
        driver_functions!($(fn $name() -> u32 { 0 })*);
    };
}

mod calls;
mod cuda;
mod hsa;
mod image;
mod platform;
mod session;
mod stack;
mod stats;

/// Gives a caller a value through its pointer, and returns the status for success.
///
/// # Safety
/// `destination` must be writable for a `T`.
unsafe fn answer<T>(destination: *mut impl Sized, value: T) -> u32 {
    // SAFETY: the caller vouches for the pointer.
    unsafe { destination.cast::<T>().write_unaligned(value) };
    0
}

/// Gives a caller a string, cut to fit `capacity` bytes with its final zero.
///
/// # Safety
/// `destination` must be writable for `capacity` bytes.
unsafe fn answer_text(destination: *mut impl Sized, capacity: usize, text: &str) -> u32 {
    let bytes = text
        .bytes()
        .take(capacity.saturating_sub(1))
        .chain([0])
        .take(capacity);
    for (index, byte) in bytes.enumerate() {
        // SAFETY: the index is below the capacity.
        unsafe { destination.cast::<u8>().add(index).write(byte) };
    }
    0
}
