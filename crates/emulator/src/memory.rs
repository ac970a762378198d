//! The global memory of every emulated device: allocations of this process, each one recorded so
//! that a kernel's accesses can be checked against it.

use std::alloc::{self, Layout};
use std::collections::{BTreeMap, VecDeque};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard};

/// What memory holds before anyone writes it.
pub(crate) const GARBAGE: u8 = 0xcd;
/// Garbage stops here, so that an untouched remainder needs no memory.
const GARBAGE_LIMIT: usize = 256 << 20;
/// The alignment of every allocation, and the least gap between two of them.
const ALIGNMENT: u64 = 256;
const FREED_REMEMBERED: usize = 256;
const LARGEST_WITHHELD: u64 = 128 << 10;

/// Who owns a region, and what kernels may do with it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u64)]
pub enum Kind {
    /// Allocated on a device by the host.
    Device,
    /// Host memory that a host thread may change while a kernel runs.
    Pinned,
    /// Host memory that kernels may not use before [`allow_access`].
    Host,
    /// Allocated by a kernel's `malloc`.
    Heap,
    /// A module's variable. It starts as zeros.
    Variable,
    /// A module's constant, which only the host may write.
    Constant,
}

/// A range of addresses that kernels may use.
#[derive(Clone, Debug)]
pub struct Region {
    pub start: u64,
    pub size: u64,
    pub kind: Kind,
    /// What messages call it.
    pub(crate) name: Option<Arc<str>>,
}

impl Region {
    /// The bytes from `address`, which the region holds, to its end.
    pub fn bytes_from(&self, address: u64) -> u64 {
        self.start + self.size - address
    }

    /// Says where an address lies in relation to the region.
    pub(crate) fn describe(&self, address: u64) -> String {
        let (offset, name) = (
            address.wrapping_sub(self.start) as i64,
            self.name.as_deref().unwrap_or("an allocation"),
        );
        format!("at offset {offset} of {name} ({} bytes)", self.size)
    }

    fn contains(&self, address: u64) -> bool {
        address.wrapping_sub(self.start) < self.size
    }
}

/// Zeroed pages from the system allocator, which maps large blocks lazily.
struct Block {
    address: usize,
    layout: Layout,
}

impl Block {
    fn new(size: u64) -> Option<Self> {
        let layout = Layout::from_size_align(usize::try_from(size).ok()?, 1).ok()?;
        // SAFETY: every caller adds padding, so the size is not zero.
        let address = unsafe { alloc::alloc_zeroed(layout) } as usize;
        (address != 0).then(|| Self { address, layout })
    }
}

impl Drop for Block {
    fn drop(&mut self) {
        // SAFETY: `new` allocated this address with this layout.
        unsafe { alloc::dealloc(self.address as *mut u8, self.layout) }
    }
}

type Regions = BTreeMap<u64, (Region, Option<Block>)>;

static REGIONS: Mutex<Regions> = Mutex::new(BTreeMap::new());
/// The regions freed last. The small ones keep their addresses from reuse.
static FREED: Mutex<VecDeque<(Region, Option<Block>)>> = Mutex::new(VecDeque::new());
static GENERATION: AtomicU64 = AtomicU64::new(0);

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().expect("no thread panics holding the lock")
}

/// Allocates `size` bytes and returns their address, or `None` when memory has run out.
pub fn allocate(size: u64, kind: Kind) -> Option<u64> {
    allocate_named(size, ALIGNMENT, kind, None)
}

pub(crate) fn allocate_named(
    size: u64,
    alignment: u64,
    kind: Kind,
    name: Option<Arc<str>>,
) -> Option<u64> {
    let alignment = alignment.max(ALIGNMENT);
    let block = Block::new(size.checked_add(alignment + ALIGNMENT)?)?;
    let start = (block.address as u64).next_multiple_of(alignment);
    if matches!(kind, Kind::Device | Kind::Heap) {
        // SAFETY: the block holds `size` bytes from `start`.
        unsafe { (start as *mut u8).write_bytes(GARBAGE, GARBAGE_LIMIT.min(size as usize)) };
    }
    let region = Region {
        start,
        size,
        kind,
        name,
    };
    lock(&REGIONS).insert(start, (region, Some(block)));
    Some(start)
}

/// Lets kernels use host memory, until [`unpin`].
///
/// # Safety
/// The bytes must stay readable and writable for as long as a kernel uses them.
pub unsafe fn pin(start: u64, size: u64) {
    let region = Region {
        start,
        size,
        kind: Kind::Pinned,
        name: None,
    };
    if find(start).is_none() {
        lock(&REGIONS).insert(start, (region, None));
    }
}

/// Lets kernels use the allocation of [`Kind::Host`] that begins at `start`.
pub fn allow_access(start: u64) {
    if let Some((region, _)) = lock(&REGIONS).get_mut(&start)
        && region.kind == Kind::Host
    {
        region.kind = Kind::Pinned;
    }
}

/// Undoes [`pin`]. Memory that was already an allocation stays one.
pub fn unpin(start: u64) {
    let mut regions = lock(&REGIONS);
    if matches!(regions.get(&start), Some((_, None))) {
        regions.remove(&start);
        GENERATION.fetch_add(1, Ordering::Relaxed);
    }
}

/// Frees the allocation that starts at `start` and returns what it was.
///
/// # Safety
/// No kernel on another thread, and no host code, may be using the allocation.
pub unsafe fn free(start: u64) -> Option<Region> {
    // SAFETY: the contract is the same.
    unsafe { free_if(start, |_| true) }
}

/// [`free`], if the allocation is of a kind that the caller may free.
///
/// # Safety
/// As for [`free`].
pub unsafe fn free_if(start: u64, may_free: impl FnOnce(Kind) -> bool) -> Option<Region> {
    let mut regions = lock(&REGIONS);
    may_free(regions.get(&start)?.0.kind).then_some(())?;
    let (region, block) = regions.remove(&start)?;
    let mut freed = lock(&FREED);
    if freed.len() == FREED_REMEMBERED {
        freed.pop_front();
    }
    freed.push_back((
        region.clone(),
        block.filter(|_| region.size <= LARGEST_WITHHELD),
    ));
    GENERATION.fetch_add(1, Ordering::Relaxed);
    Some(region)
}

/// The region that holds `address`.
pub fn find(address: u64) -> Option<Region> {
    let regions = lock(&REGIONS);
    let (_, (region, _)) = regions.range(..=address).next_back()?;
    region.contains(address).then(|| region.clone())
}

/// The recently freed region that held `address`.
pub(crate) fn find_freed(address: u64) -> Option<Region> {
    lock(&FREED)
        .iter()
        .rev()
        .map(|(region, _)| region)
        .find(|region| region.contains(address))
        .cloned()
}

/// The readable mapping of this process that holds `address`.
pub(crate) fn host_mapping(address: u64) -> Option<Region> {
    let mapping = |line: &str| {
        let (range, permissions) = line.split_once(' ')?;
        let (start, end) = range.split_once('-')?;
        let (start, end) = (
            u64::from_str_radix(start, 16).ok()?,
            u64::from_str_radix(end, 16).ok()?,
        );
        let kind = if permissions.starts_with("rw") {
            Kind::Pinned
        } else {
            Kind::Constant
        };
        permissions.starts_with('r').then(|| Region {
            start,
            size: end - start,
            kind,
            name: None,
        })
    };
    let maps = std::fs::read("/proc/self/maps").ok()?;
    String::from_utf8_lossy(&maps)
        .lines()
        .filter_map(mapping)
        .find(|region| region.contains(address))
}

/// The region closest to `address`, if one is close enough to explain a stray access.
pub(crate) fn nearest(address: u64) -> Option<Region> {
    const CLOSE: u64 = 1 << 20;
    let distance = |region: &Region| {
        let before = region.start.saturating_sub(address);
        before.max(address.saturating_sub(region.start + region.size))
    };
    let regions = lock(&REGIONS);
    let neighbours = [
        regions.range(..=address).next_back(),
        regions.range(address..).next(),
    ];
    let neighbours = neighbours
        .into_iter()
        .flatten()
        .map(|(_, (region, _))| region);
    neighbours
        .min_by_key(|region| distance(region))
        .filter(|region| distance(region) < CLOSE)
        .cloned()
}

/// Changes whenever a region is freed, so that remembered regions can be forgotten.
pub(crate) fn generation() -> u64 {
    GENERATION.load(Ordering::Relaxed)
}
