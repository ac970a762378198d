//! The host's state for each device image, and how one image finds the others.

use crate::omptarget::{__tgt_target_data_update_mapper, MapType, find_device_address};
use crate::process::Process;
use abi::layout::{ImageNote, ImageRecord};
use core::ffi::{CStr, c_char, c_int, c_void};
use core::ptr::{null, null_mut};
use core::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use core::sync::atomic::{AtomicBool, AtomicPtr, AtomicU64};

/// A device, and the `ident_t` of the construct that uses it.
#[derive(Clone, Copy)]
pub struct Device {
    pub location: *const c_void,
    pub number: i64,
}

#[repr(C)]
pub struct Image {
    /// The host's side of the [`ImageRecord`], through which transfers pass.
    record: [AtomicU64; size_of::<ImageRecord>() / size_of::<u64>()],
    /// Its address is mapped to the image's RPC client.
    own_rpc_client: AtomicU64,
    is_record_locked: AtomicBool,
    /// Images are numbered from 1, in the order in which libomptarget loads them.
    pub load_order: AtomicU64,
    /// The `load_order` of the image whose RPC client this one uses.
    pub served_load_order: AtomicU64,
    /// A bit for each device that has been configured since the latest image was loaded.
    pub configured_devices: AtomicU64,
    /// The same in all images. It is on the heap, since the first of them may be closed.
    pub process: AtomicPtr<Process>,
}

#[unsafe(export_name = "__devicertl_host_image")]
static OWN: Image = Image {
    record: [const { AtomicU64::new(0) }; _],
    own_rpc_client: AtomicU64::new(0),
    is_record_locked: AtomicBool::new(false),
    load_order: AtomicU64::new(0),
    served_load_order: AtomicU64::new(0),
    configured_devices: AtomicU64::new(0),
    process: AtomicPtr::new(null_mut()),
};

/// libomptarget's `EntryTy`, which maps a host variable to the device's variable `name`.
#[repr(C)]
struct OffloadEntry {
    reserved: u64,
    version: u16,
    kind: u16,
    flags: u32,
    address: &'static AtomicU64,
    name: *const c_char,
    size: usize,
    unused: [u64; 2],
}

// SAFETY: it is never written.
unsafe impl Sync for OffloadEntry {}

impl OffloadEntry {
    const fn new(address: &'static AtomicU64, name: &CStr, size: usize, flags: u32) -> Self {
        const OPENMP: u16 = 1;
        Self {
            reserved: 0,
            version: 1,
            kind: OPENMP,
            flags,
            address,
            name: name.as_ptr(),
            size,
            unused: [0; 2],
        }
    }
}

/// Has libomptarget map the host's variable to the address that the device's holds, as for an
/// `indirect` function. Under unified memory it overwrites any other variable when it loads the image.
const MAP_TO_POINTEE: u32 = 8;

#[used]
#[unsafe(export_name = "__devicertl_image_entry")]
#[unsafe(link_section = "llvm_offload_entries")]
static ENTRIES: [OffloadEntry; 2] = [
    OffloadEntry::new(
        &OWN.record[0],
        abi::IMAGE_RECORD,
        size_of::<ImageRecord>(),
        0,
    ),
    OffloadEntry::new(
        &OWN.own_rpc_client,
        abi::OWN_RPC_CLIENT,
        size_of::<u64>(),
        MAP_TO_POINTEE,
    ),
];

#[used]
#[unsafe(export_name = "__devicertl_image_constructor")]
#[unsafe(link_section = ".init_array")]
static CONSTRUCTOR: extern "C" fn() = register_image;

/// Runs when the executable or library is loaded, as its registration with libomptarget does.
extern "C" fn register_image() {
    let mut last = 0;
    for image in Image::iterate_all() {
        last = last.max(image.load_order.load(Relaxed));
        image.configured_devices.store(0, Relaxed);
    }
    OWN.load_order.store(last + 1, Relaxed);
    Process::attach();
}

/// # Safety
/// `start..end` must be a mapped segment of notes that are aligned to 4 bytes.
unsafe fn find_in_notes(mut start: usize, end: usize) -> Option<*const Image> {
    while start + size_of::<ImageNote>() <= end {
        // SAFETY: these bytes are within the segment.
        let note = unsafe { &*(start as *const ImageNote) };
        if note.header == ImageNote::HEADER {
            let field = &raw const note.offset as usize;
            return Some(field.wrapping_add_signed(note.offset as isize) as *const Image);
        }
        let sizes = [note.header[0], note.header[1]].map(|size| (size as usize + 3) & !3);
        start += 3 * size_of::<u32>() + sizes[0] + sizes[1];
    }
    None
}

/// The search for the image at the lowest address above `floor`.
struct Search {
    floor: *const Image,
    found: Option<*const Image>,
}

/// # Safety
/// Only `dl_iterate_phdr` may call this, with a [`Search`].
unsafe extern "C" fn visit_object(
    object: *mut libc::dl_phdr_info,
    _: usize,
    search: *mut c_void,
) -> c_int {
    // SAFETY: the loader describes a mapped object, and passes on the search.
    unsafe {
        let (object, search) = (&*object, &mut *search.cast::<Search>());
        let headers = core::slice::from_raw_parts(object.dlpi_phdr, object.dlpi_phnum.into());
        let notes = headers
            .iter()
            .filter(|it| it.p_type == libc::PT_NOTE && it.p_align == 4);
        let images = notes.filter_map(|header| {
            let start = object.dlpi_addr.wrapping_add(header.p_vaddr) as usize;
            find_in_notes(start, start + header.p_memsz as usize)
        });
        let floor = search.floor;
        search.found = images.filter(|&it| it > floor).chain(search.found).min();
    }
    0
}

impl Image {
    pub fn own() -> &'static Self {
        &OWN
    }

    /// The images of the process. The loader's lock is not held between them, since libomptarget may
    /// open a driver.
    pub fn iterate_all() -> impl Iterator<Item = &'static Self> {
        let mut floor = null();
        core::iter::from_fn(move || {
            let mut search = Search { floor, found: None };
            // SAFETY: the callback gets the search, and a note leads to an image's state.
            unsafe {
                libc::dl_iterate_phdr(Some(visit_object), (&raw mut search).cast());
                floor = search.found?;
                Some(&*floor)
            }
        })
    }

    /// The device address of the image's RPC client, or 0 if it has none on that device.
    pub fn read_rpc_client(&self, device: Device) -> u64 {
        find_device_address(self.own_rpc_client.as_ptr().addr(), device.number as i32).unwrap_or(0)
            as u64
    }

    /// Writes the field at `offset` of the device's [`ImageRecord`].
    pub fn write_field(&self, device: Device, offset: usize, value: u64) {
        let field = &self.record[offset / size_of::<u64>() % self.record.len()];
        // SAFETY: the arrays have one element each, and the lock protects the field.
        unsafe {
            while self.is_record_locked.swap(true, Acquire) {
                libc::sched_yield();
            }
            field.store(value, Relaxed);
            let (address, size) = (field.as_ptr(), size_of::<u64>() as i64);
            __tgt_target_data_update_mapper(
                device.location,
                device.number,
                1,
                &address,
                &address,
                &size,
                &MapType::TO.bits(),
                null(),
                null_mut(),
            );
        }
        // Under unified memory, another device starts with the host's value.
        field.store(0, Relaxed);
        self.is_record_locked.store(false, Release);
    }
}
