//! The bounds of shared and global memory, and access within them.

use super::Trapped;
use super::access::{Direction, Request};
use super::step::Executor;
use crate::address::{self, PRIVATE, SHARED};
use crate::lanewise::{Row, for_lanes};
use crate::memory::{self, Kind, Region};
use std::sync::atomic::{AtomicU8, AtomicU16, AtomicU32, AtomicU64, Ordering};

const REMEMBERED: usize = 256;

/// A live variable or allocation, in global memory or the running team's shared memory.
/// It must not outlast the instruction for which it was found.
#[derive(Clone, Copy)]
pub struct Window {
    start: u64,
    pub size: u64,
    pub kind: Kind,
    /// Where `start` lies in this process.
    bytes: *mut u8,
}

impl Window {
    pub const EMPTY: Self = Self {
        start: 0,
        size: 0,
        kind: Kind::Device,
        bytes: std::ptr::null_mut(),
    };

    #[inline(always)]
    pub fn holds(&self, address: u64, size: u64) -> bool {
        let offset = address.wrapping_sub(self.start);
        offset < self.size && size <= self.size - offset
    }

    #[inline(always)]
    fn pointer(&self, address: u64, size: u64) -> *mut u8 {
        assert!(self.holds(address, size));
        self.bytes.wrapping_add((address - self.start) as usize)
    }

    /// Reads 1, 2, 4 or 8 bytes.
    #[inline(always)]
    pub fn read(&self, address: u64, size: u64) -> u64 {
        // SAFETY: the window holds these bytes.
        unsafe { read(self.pointer(address, size), size) }
    }

    /// Writes 1, 2, 4 or 8 bytes, and returns what they were.
    #[inline(always)]
    pub fn replace(&self, address: u64, size: u64, value: u64) -> u64 {
        // SAFETY: the window holds these bytes, and one for constants is never given out for writing.
        unsafe { replace(self.pointer(address, size), size, value) }
    }

    /// The accesses of the lanes in `mask` at `pointers + offset`, if the window holds them all.
    #[inline(always)]
    pub fn row<const SIZE: u64>(
        self,
        pointers: &Row,
        offset: u64,
        mask: u32,
    ) -> Option<Within<'_, SIZE>> {
        let (bias, last) = (
            offset.wrapping_sub(self.start),
            self.size.checked_sub(SIZE)?,
        );
        let first = pointers[mask.trailing_zeros() as usize % 32].get();
        let (mut signs, mut differences) = (0, 0);
        for_lanes(
            mask,
            #[inline(always)]
            |lane| {
                let position = pointers[lane].get().wrapping_add(bias);
                signs |= position | last.wrapping_sub(position);
                differences |= pointers[lane].get() ^ first;
            },
        );
        let base = self.bytes.wrapping_add(bias as usize);
        (signs >> 63 == 0).then_some(Within {
            pointers,
            offset,
            mask,
            base,
            uniform: (differences == 0).then_some(first),
        })
    }

    /// Replaces aligned bytes by `update` of them, and returns the old and the new value.
    #[inline(always)]
    pub fn update(&self, address: u64, size: u64, update: impl Fn(u64) -> u64) -> (u64, u64) {
        if self.kind != Kind::Pinned {
            let new = update(self.read(address, size));
            return (self.replace(address, size, new), new);
        }
        // A host thread may be using the same bytes.
        let pointer = self.pointer(address, size);
        assert!(address.is_multiple_of(size));
        macro_rules! through {
            ($atomic:ty) => {{
                // SAFETY: the window holds these bytes, and they are aligned.
                let atomic = unsafe { <$atomic>::from_ptr(pointer.cast()) };
                let (Ok(old) | Err(old)) =
                    atomic.try_update(Ordering::SeqCst, Ordering::SeqCst, |old| {
                        Some(update(old as u64) as _)
                    });
                old as u64
            }};
        }
        let old = match size {
            8 => through!(AtomicU64),
            4 => through!(AtomicU32),
            2 => through!(AtomicU16),
            _ => through!(AtomicU8),
        };
        (old, update(old))
    }
}

/// # Safety
/// `size` bytes at `pointer` must be readable, and `size` must be 1, 2, 4 or 8.
#[inline(always)]
unsafe fn read(pointer: *const u8, size: u64) -> u64 {
    // SAFETY: the caller vouches for the bytes.
    unsafe {
        match size {
            8 => pointer.cast::<u64>().read_unaligned(),
            4 => pointer.cast::<u32>().read_unaligned().into(),
            2 => pointer.cast::<u16>().read_unaligned().into(),
            _ => pointer.read().into(),
        }
    }
}

/// # Safety
/// As for [`read`], and the bytes must be writable.
#[inline(always)]
unsafe fn replace(pointer: *mut u8, size: u64, value: u64) -> u64 {
    // SAFETY: the caller vouches for the bytes.
    unsafe {
        let old = read(pointer, size);
        match size {
            8 => pointer.cast::<u64>().write_unaligned(value),
            4 => pointer.cast::<u32>().write_unaligned(value as u32),
            2 => pointer.cast::<u16>().write_unaligned(value as u16),
            _ => pointer.write(value as u8),
        }
        old
    }
}

/// The accesses of a row of lanes, all checked against one window.
pub struct Within<'a, const SIZE: u64> {
    pointers: &'a Row,
    offset: u64,
    mask: u32,
    /// Where the bytes for a null pointer would lie in this process.
    base: *mut u8,
    /// The pointer that every lane has, if there is one.
    uniform: Option<u64>,
}

impl<const SIZE: u64> Within<'_, SIZE> {
    #[inline(always)]
    pub fn read(self, values: &Row) {
        // SAFETY: this is given only the checked pointers, each before its lane's value is written.
        let read = |pointer: u64| unsafe { read(self.base.wrapping_add(pointer as usize), SIZE) };
        match self.uniform.map(read) {
            Some(value) => for_lanes(
                self.mask,
                #[inline(always)]
                |lane| values[lane].set(value),
            ),
            None => for_lanes(
                self.mask,
                #[inline(always)]
                |lane| values[lane].set(read(self.pointers[lane].get())),
            ),
        }
    }

    /// Writes, and tells `note` each address with its old and new value.
    #[inline(always)]
    pub fn write(self, values: &Row, mut note: impl FnMut(u64, u64, u64)) {
        for_lanes(
            self.mask,
            #[inline(always)]
            |lane| {
                let (pointer, value) = (self.pointers[lane].get(), values[lane].get());
                // SAFETY: the pointer was checked, against a window that was given out for writing.
                let old = unsafe { replace(self.base.wrapping_add(pointer as usize), SIZE, value) };
                note(pointer.wrapping_add(self.offset), old, value);
            },
        );
    }
}

/// The two windows that each instruction used last, so that most checks need no search.
pub struct Windows {
    recent: Box<[[Window; 2]; REMEMBERED]>,
    /// The generation of memory in which each pair was filled.
    generations: Box<[u64; REMEMBERED]>,
}

impl Default for Windows {
    fn default() -> Self {
        Self {
            recent: Box::new([[Window::EMPTY; 2]; REMEMBERED]),
            generations: Box::new([0; REMEMBERED]),
        }
    }
}

impl Executor<'_, '_> {
    /// The window that holds a request.
    #[inline(always)]
    pub fn window(&mut self, request: Request) -> Trapped<Window> {
        let (windows, slot) = (&self.machine.windows, self.pc as usize % REMEMBERED);
        let is_current = windows.generations[slot] == memory::generation();
        let mut window = match windows.recent[slot]
            .iter()
            .find(|window| is_current && window.holds(request.address, request.size))
        {
            Some(&window) => window,
            None => self.find_window(request, slot)?,
        };
        if window.kind == Kind::Constant && request.direction == Direction::Write {
            return request.refuse("constant memory:", &self.place(request.address));
        }
        if window.start >= SHARED {
            window.bytes = self.team.shared[(window.start - SHARED) as usize..]
                [..window.size as usize]
                .as_mut_ptr();
        }
        Ok(window)
    }

    #[cold]
    fn find_window(&mut self, request: Request, slot: usize) -> Trapped<Window> {
        let generation = memory::generation();
        let window = self.region(request.address).map(
            |Region {
                 start, size, kind, ..
             }| Window {
                start,
                size,
                kind,
                bytes: start as *mut u8,
            },
        );
        let Some(window) = window.filter(|window| window.holds(request.address, request.size))
        else {
            return match memory::find_freed(request.address).filter(|_| window.is_none()) {
                Some(region) => {
                    request.refuse("use after free:", &region.describe(request.address))
                }
                None => request.refuse("out of bounds:", &self.place(request.address)),
            };
        };
        let windows = &mut self.machine.windows;
        let is_current =
            std::mem::replace(&mut windows.generations[slot], generation) == generation;
        windows.recent[slot] = [
            window,
            if is_current {
                windows.recent[slot][0]
            } else {
                Window::EMPTY
            },
        ];
        Ok(window)
    }

    /// The global region that holds an address, or the shared variable at or before it.
    fn region(&self, address: u64) -> Option<Region> {
        if address::aperture(address) != SHARED {
            let is_unified = self.machine.device.options.unified_memory;
            return memory::find(address)
                .filter(|region| region.kind != Kind::Host)
                .or_else(|| is_unified.then(|| memory::host_mapping(address)).flatten());
        }
        let (program, offset) = (self.machine.program, address - SHARED);
        let before = &program.shared[..program
            .shared
            .partition_point(|variable| variable.offset <= offset)];
        let (offset, size, name) = match before.last().filter(|_| offset < program.shared_size) {
            Some(variable) => (variable.offset, variable.size, variable.name.clone()),
            None => (
                program.shared_size,
                self.machine.launch.dynamic_shared_size.into(),
                "dynamic shared memory".into(),
            ),
        };
        Some(Region {
            start: SHARED + offset,
            size,
            kind: Kind::Variable,
            name: Some(name),
        })
    }

    /// Says where an address lies, for a message.
    #[cold]
    pub fn place(&self, address: u64) -> String {
        match self.region(address).or_else(|| memory::nearest(address)) {
            Some(region) => region.describe(address),
            None if address::aperture(address) == PRIVATE => format!(
                "at offset {} of the thread's stack",
                address::private_offset(address)
            ),
            None => format!("at {address:#x}, which is not device memory"),
        }
    }
}
