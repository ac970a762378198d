//! Structures and flag words.

use core::ffi::{c_char, c_void};
use core::mem::offset_of;
use core::sync::atomic::AtomicU32;
use static_assertions::const_assert_eq;

bitflags::bitflags! {
    /// How a kernel's threads start. With no flag set the kernel is bare. With both `GENERIC` and
    /// `SPMD` it is SPMDized: all threads run the sequential code, whose side effects are guarded.
    #[derive(Clone, Copy, PartialEq, Eq)]
    #[repr(transparent)]
    pub struct Mode: u8 {
        const GENERIC = 1;
        const SPMD = 2;
        const NO_LOOP = 4;
    }

    /// Facts about a construct. The compilers set other bits, which the runtime ignores.
    #[derive(Clone, Copy)]
    #[repr(transparent)]
    pub struct IdentFlags: u32 {
        /// The pass has proved that no parallel region encloses this one.
        const OUTERMOST_REGION = 1 << 15;
    }
}

/// `ident_t`: a construct's source location.
#[repr(C)]
pub struct Ident {
    reserved: u32,
    pub flags: IdentFlags,
    more_reserved: [u32; 2],
    /// `;file;function;line;column;;`
    pub source: *const c_char,
}
const_assert_eq!(size_of::<Ident>(), 24);

/// What the compiler knows about one kernel.
#[repr(C)]
pub struct KernelEnvironment {
    pub use_state_machine: u8,
    may_nest: u8,
    pub mode: Mode,
    thread_range: [i32; 2],
    min_teams: i32,
    /// 0 for a `teams` construct that has no `num_teams` clause.
    pub max_teams: i32,
    /// The host allocates a [`LaunchEnvironment`] only if both of these are nonzero.
    reduction_size: i32,
    reduction_record_count: i32,
    ident: *const Ident,
    dynamic: *mut c_void,
}
const_assert_eq!(size_of::<KernelEnvironment>(), 48);
const_assert_eq!(offset_of!(KernelEnvironment, mode), 2);
const_assert_eq!(offset_of!(KernelEnvironment, ident), 32);

/// Field indices in the IR, where the integers form the first member of the structure.
impl KernelEnvironment {
    pub const STATE_MACHINE_FIELD: usize = 0;
    pub const MODE_FIELD: usize = 2;
    pub const MAX_THREADS_FIELD: usize = 4;
    pub const MAX_TEAMS_FIELD: usize = 6;
    pub const REDUCTION_FIELDS: [usize; 2] = [7, 8];
}

/// What the host prepares for each launch of a kernel that has a teams reduction.
#[repr(C)]
pub struct LaunchEnvironment {
    unused_counter: u32,
    pub finished_team_count: AtomicU32,
    pub reduction_buffer: *mut c_void,
}

impl LaunchEnvironment {
    pub const fn new(reduction_buffer: usize) -> Self {
        Self {
            unused_counter: 0,
            finished_team_count: AtomicU32::new(0),
            reduction_buffer: core::ptr::without_provenance_mut(reduction_buffer),
        }
    }
}
const_assert_eq!(size_of::<LaunchEnvironment>(), 16);
const_assert_eq!(offset_of!(LaunchEnvironment, reduction_buffer), 8);

/// The records of a reduction buffer, as the compilers have it.
pub const REDUCTION_RECORD_COUNT: u32 = 1024;
/// The threads of a team in a long combined loop. The pass makes each such kernel accept them.
pub const GRID_TEAM_SIZE: u32 = 256;
/// The host library leaves launches on further devices to libomptarget.
pub const MAX_DEVICE_COUNT: usize = 16;
/// `CFI_VERSION`, which every Fortran descriptor holds.
pub const DESCRIPTOR_VERSION: u32 = 20240719;

bitflags::bitflags! {
    #[derive(Clone, Copy, Default)]
    #[repr(transparent)]
    pub struct KernelFlags: u32 {
        /// Set in the host's copy of a record.
        const IS_READ = 1;
        const HAS_LAUNCH_ENVIRONMENT = 2;
        const IS_NVIDIA = 4;
        /// Its threads step through one loop with a grid-wide stride.
        const IS_GRID_LOOP = 8;
        /// Its threads serve as the lanes of `simd` loops, so no `thread_limit` applies to them.
        const THREADS_ARE_LANES = 16;
        /// A thread loads for `min_iterations` iterations at once.
        const IS_STREAMING = 32;
    }

    /// What a data construct does to the mappings.
    #[derive(Clone, Copy)]
    #[repr(transparent)]
    pub struct MappingKind: u32 {
        const REMOVES = 1;
        const NOWAIT = 2;
    }
}

/// What the pass has found out about a kernel, for the host library. It is a device variable.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct KernelRecord {
    pub flags: KernelFlags,
    pub max_thread_count: u32,
    /// The bytes of a record of the reduction buffer, or 0.
    pub reduction_size: u32,
    /// The iterations that a thread is to have before more teams take part. Outside a loop with a
    /// grid-wide stride, those of a team.
    pub min_iterations: u32,
    /// A bit for each of the first 64 parameters that is only loaded from and stored to where a
    /// reduction across teams has ended.
    pub reduction_parameters: u64,
    /// The same for those that the kernel uses, and only loads from.
    pub read_only_parameters: u64,
    /// The most iterations that the loops of its regions have, or 0 if that is not a known constant.
    pub row_length: u32,
    /// The position of a parameter that bounds them instead, or 0.
    pub row_parameter: u32,
}

impl KernelRecord {
    /// Follows the kernel's name in the variable's.
    pub const SUFFIX: &str = "_devicertl_record";
}

/// The host's variable for a kernel. It starts as zeros.
#[repr(C)]
pub struct KernelState {
    /// Is mapped to the device's record, and never written.
    pub mapped: KernelRecord,
    pub records: [KernelRecord; MAX_DEVICE_COUNT],
}

/// Where one variable of a Fortran reduction lies in a copy of the list: its descriptor, if it has
/// one, and then its data. Data beyond the `capacity` is on the heap instead.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct ReductionVariable {
    pub offset: usize,
    pub descriptor_size: usize,
    pub capacity: usize,
    pub alignment: usize,
}

/// What a callback of a teams reduction does with a record and a list.
#[derive(Clone, Copy)]
#[repr(u32)]
pub enum RecordOperation {
    Store,
    CombineIntoRecord,
    Load,
    CombineIntoList,
}

/// What the host library tells one device image. All fields start as 0.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct ImageRecord {
    /// The value of `LIBOMPTARGET_STACK_SIZE`, or 0.
    pub stack_size: u64,
    /// The device address of the client that libomptarget serves, or 0 if that is the image's own.
    pub served_rpc_client: u64,
}

/// An ELF note by which the host library finds the state of each executable and shared library.
/// Unlike a symbol, it is visible whatever an executable exports and however a library is opened.
#[repr(C)]
pub struct ImageNote {
    pub header: [u32; 6],
    /// The distance from this field to the variable [`ImageNote::TARGET`].
    pub offset: i32,
}

impl ImageNote {
    pub const SECTION: &core::ffi::CStr = c".note.devicertl";
    pub const TARGET: &str = "__devicertl_host_image";
    /// The sizes of the name and of `offset`, the note's type, and the name.
    pub const HEADER: [u32; 6] = [
        10,
        4,
        crate::VERSION,
        u32::from_ne_bytes(*b"devi"),
        u32::from_ne_bytes(*b"cert"),
        u32::from_ne_bytes(*b"l\0\0\0"),
    ];
}
