//! How the host's arguments become a kernel's parameters. Only [`kernel!`](crate::kernel) uses this.

use crate::Gpu;
use crate::collective::{Group, has_lost_lanes};
use crate::memory::Out;
use crate::rules::Counts;
use crate::scope::{Grid, Scope};
use crate::value::{Element, Mailbox};
use core::ops::Deref;
use core::ptr::NonNull;
use core::slice;
use core::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use core::sync::atomic::{AtomicU32, AtomicU64};
use devicertl::execution::participant::Participant;
use devicertl::hardware::primitives;
use devicertl::workshare::schedule;
use devicertl::{Axis, Target, shared};

unsafe extern "C" {
    fn __devicertl_bare_init();
    fn __kmpc_alloc_shared(size: usize) -> *mut u8;
    fn __kmpc_free_shared(frame: *mut u8, size: usize);
}

shared! {
    /// How many times a thread has finished with a frame of the data-sharing stack.
    static RELEASES: AtomicU32;
}

/// Defines kernels, which the host launches by name.
///
/// The first parameter is a `&mut Grid`. Each of the others is a number, a `&[E]`, an
/// [`Out`](crate::Out), a [`Scratch`](crate::Scratch) or a [`Queue`](crate::Queue).
#[macro_export]
macro_rules! kernel {
    ($($(#[$attribute:meta])* $visibility:vis fn $name:ident(
        $grid:ident: &mut $grid_type:ty $(, $parameter:ident: $type:ty)* $(,)?
    ) $body:block)*) => {$(
        $(#[$attribute])*
        #[inline(always)]
        #[allow(clippy::too_many_arguments)]
        $visibility fn $name($grid: &mut $grid_type $(, $parameter: $type)*) $body

        const _: () = {
            use $crate::entry;

            const PIECES: &[&str] = &[
                stringify!($name), ";", <$grid_type as entry::Root>::COUNTS,
                $(";", stringify!($parameter), ": ", <$type as entry::Parameter>::NAME[0],
                    <$type as entry::Parameter>::NAME[1], <$type as entry::Parameter>::NAME[2],)*
            ];
            #[unsafe(export_name = concat!("devicertl_signature_", stringify!($name)))]
            static SIGNATURE: [u8; entry::joined_len(PIECES)] = entry::joined(PIECES);

            /// # Safety
            /// Every thread of a launch must call this first, with arguments that fit the signature.
            #[unsafe(export_name = concat!("devicertl_kernel_", stringify!($name)))]
            unsafe extern "C" fn devicertl_entry(vector_length: u32, mut _next: *const entry::Argument) {
                // SAFETY: the caller's promise.
                let mut $grid = unsafe { <$grid_type as entry::Root>::enter(vector_length) };
                // SAFETY: the caller's promise.
                $(let $parameter = unsafe { entry::Held::take::<$type>(&mut _next) };)*
                // SAFETY: each was taken for this type.
                self::$name(&mut $grid $(, unsafe { <$type as entry::Parameter>::view(&$parameter) })*);
            }
        };
    )*};
}

pub const fn joined_len(pieces: &[&str]) -> usize {
    match pieces {
        [] => 0,
        [first, rest @ ..] => first.len() + joined_len(rest),
    }
}

pub const fn joined<const LEN: usize>(mut pieces: &[&str]) -> [u8; LEN] {
    let mut text = [0; LEN];
    let mut room: &mut [u8] = &mut text;
    while let [first, rest @ ..] = pieces {
        let (place, after) = room.split_at_mut(first.len());
        place.copy_from_slice(first.as_bytes());
        (room, pieces) = (after, rest);
    }
    text
}

mod sealed {
    pub trait Sealed {}
}

/// The type of a kernel's first parameter.
pub trait Root: sealed::Sealed {
    const COUNTS: &str;

    /// # Safety
    /// The block must be whole warps in one dimension, and `vector_length` at most a warp. 0 stands
    /// for a whole warp.
    unsafe fn enter(vector_length: u32) -> Self;
}

impl<C: Counts> sealed::Sealed for Grid<C> {}

impl<C: Counts> Root for Grid<C> {
    const COUNTS: &str = C::NAME;

    #[inline(always)]
    unsafe fn enter(vector_length: u32) -> Self {
        Scope::new(if vector_length == 0 {
            Gpu::warp_size()
        } else {
            vector_length
        })
    }
}

/// A buffer's address and length, or a number's bits. For a [`Scratch`], the address is one more
/// than its offset in the launch's shared memory, or null if it found no room there.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Argument {
    address: *mut u8,
    value: u64,
}

/// An argument for the length of a kernel. Parameters borrow from it, so none outlives the launch.
pub struct Held {
    argument: Argument,
    /// The size of the data-sharing stack's frame that it owns, or 0.
    frame_size: usize,
}

impl Held {
    /// # Safety
    /// Every thread of the gang must call this together, and `*next` must be an argument for `P`.
    #[inline(always)]
    pub unsafe fn take<'a, P: Parameter<'a>>(next: &mut *const Argument) -> Self {
        // SAFETY: the caller's promise.
        unsafe {
            let argument = next.read();
            *next = next.add(1);
            P::hold(argument)
        }
    }

    /// # Safety
    /// The argument must be that many valid values of `T`.
    #[inline(always)]
    unsafe fn slice<T>(&self) -> &[T] {
        // SAFETY: the caller's promise.
        unsafe { slice::from_raw_parts(self.argument.address.cast(), self.argument.value as usize) }
    }
}

impl Drop for Held {
    #[inline(always)]
    fn drop(&mut self) {
        if self.frame_size == 0 {
            return;
        }
        // One barrier would not do: it could be matched with one that other threads meet while
        // they still use the frame.
        let threads = Gpu::block_size(Axis::X);
        // SAFETY: `hold` stored it before the barrier that gave out the frame.
        let releases = unsafe { RELEASES.assume_init_ref() };
        let round = releases.fetch_add(1, Release) / threads;
        loop {
            Group::Gang.sync();
            if has_lost_lanes() {
                return;
            }
            if releases.load(Acquire) / threads > round {
                break;
            }
        }
        if Group::Gang.is_leader() {
            // SAFETY: this thread pushed the frame, and every thread has finished with it.
            unsafe { __kmpc_free_shared(self.argument.address, self.frame_size) };
        }
    }
}

/// A type that a kernel's parameter can have.
#[diagnostic::on_unimplemented(
    message = "a kernel cannot take a `{Self}`",
    note = "it takes numbers, `&[E]`, `Out<E>`, `Scratch<E>` and `Queue`"
)]
pub trait Parameter<'a>: sealed::Sealed {
    /// The pieces of the name by which the host knows the type.
    const NAME: [&'static str; 3];

    /// # Safety
    /// As for [`Held::take`].
    #[inline(always)]
    unsafe fn hold(argument: Argument) -> Held {
        Held {
            argument,
            frame_size: 0,
        }
    }

    /// # Safety
    /// `held` must have been taken for this type.
    unsafe fn view(held: &'a Held) -> Self;
}

impl<E: Element> sealed::Sealed for E {}

impl<E: Element> Parameter<'_> for E {
    const NAME: [&'static str; 3] = ["", E::NAME, ""];

    #[inline(always)]
    unsafe fn view(held: &Held) -> Self {
        E::from_low_bits(held.argument.value)
    }
}

impl<E: Element> sealed::Sealed for &[E] {}

impl<'a, E: Element> Parameter<'a> for &'a [E] {
    const NAME: [&'static str; 3] = ["&[", E::NAME, "]"];

    #[inline(always)]
    unsafe fn view(held: &'a Held) -> Self {
        // SAFETY: the host lends a buffer that nothing writes during the launch.
        unsafe { held.slice() }
    }
}

impl<E: Element> sealed::Sealed for Out<'_, E> {}

impl<'a, E: Element> Parameter<'a> for Out<'a, E> {
    const NAME: [&'static str; 3] = ["Out<", E::NAME, ">"];

    #[inline(always)]
    unsafe fn view(held: &'a Held) -> Self {
        // SAFETY: the host lends a buffer that is no other argument, and a cell has its element's layout.
        Out(unsafe { held.slice() })
    }
}

/// Elements that the threads of one gang share. They start as zeros.
#[derive(Clone, Copy)]
pub struct Scratch<'a, E: Element>(Out<'a, E>);

impl<'a, E: Element> Deref for Scratch<'a, E> {
    type Target = Out<'a, E>;

    #[inline(always)]
    fn deref(&self) -> &Out<'a, E> {
        &self.0
    }
}

impl<E: Element> sealed::Sealed for Scratch<'_, E> {}

impl<'a, E: Element> Parameter<'a> for Scratch<'a, E> {
    const NAME: [&'static str; 3] = ["Scratch<", E::NAME, ">"];

    #[inline(always)]
    unsafe fn hold(
        Argument {
            address,
            value: mut len,
        }: Argument,
    ) -> Held {
        let mut frame_size = 0;
        // SAFETY: the kernel's own code has not begun, so the gang's threads are still together.
        // The host has checked the size, and placed what lies in shared memory.
        unsafe {
            let address = match address.addr().checked_sub(1) {
                Some(offset) => primitives::dynamic_shared().add(offset),
                None => {
                    frame_size = (len as usize * size_of::<E>()).max(1);
                    __devicertl_bare_init();
                    // If the leader finds no room and fails, the others read this.
                    Group::Gang.share(0usize, || 0);
                    let frame = Group::Gang.share(0, || {
                        RELEASES.assume_init_ref().store(0, Relaxed);
                        __kmpc_alloc_shared(frame_size) as usize
                    });
                    if frame == 0 {
                        (len, frame_size) = (0, 0);
                        NonNull::<u64>::dangling().as_ptr().cast()
                    } else {
                        frame as *mut u8
                    }
                }
            };
            let thread = Participant {
                index: Gpu::thread_id(Axis::X),
                count: Gpu::block_size(Axis::X),
            };
            schedule::for_each(len, 1, thread, |at| {
                address.cast::<E>().add(at as usize).write(E::default())
            });
            Group::Gang.sync();
            Held {
                argument: Argument {
                    address,
                    value: len,
                },
                frame_size,
            }
        }
    }

    #[inline(always)]
    unsafe fn view(held: &'a Held) -> Self {
        // SAFETY: `hold` made that many elements.
        Self(Out(unsafe { held.slice() }))
    }
}

/// What the gangs of one dynamic loop or scan coordinate through. The host supplies it by itself.
pub struct Queue<'a>(pub(crate) &'a QueueState);

#[repr(C)]
pub(crate) struct QueueState {
    pub(crate) claimed: AtomicU64,
    /// How many gangs have added their block to `carry`.
    pub(crate) passed_on: AtomicU64,
    pub(crate) carry: Mailbox,
}

impl sealed::Sealed for Queue<'_> {}

impl<'a> Parameter<'a> for Queue<'a> {
    const NAME: [&'static str; 3] = ["", "Queue", ""];

    #[inline(always)]
    unsafe fn view(held: &'a Held) -> Self {
        const { assert!(size_of::<QueueState>() == 48) };
        // SAFETY: the host gives each queue 48 bytes of zeros.
        Self(unsafe { &*held.argument.address.cast() })
    }
}
