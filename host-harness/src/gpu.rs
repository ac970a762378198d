//! Finds the real GPUs of this machine, with nothing but their drivers.

use std::{
    ffi::{CStr, OsStr, c_char, c_int},
    fs,
    os::unix::ffi::OsStrExt,
    path::{Path, PathBuf},
    sync::OnceLock,
};

use libloading::Library;

use crate::Arch;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Gpu {
    pub arch: Arch,
    pub name: String,
    /// The driver and its version, in words.
    pub driver: String,
    /// The driver's library, if it may be installed only under a versioned name.
    pub library: Option<PathBuf>,
}

impl Gpu {
    /// Every GPU of a supported architecture, NVIDIA's first.
    pub fn all() -> &'static [Self] {
        static GPUS: OnceLock<Vec<Gpu>> = OnceLock::new();
        GPUS.get_or_init(|| {
            let mut gpus = nvidia().unwrap_or_default();
            gpus.extend(amd(Path::new("/sys/class/kfd/kfd/topology/nodes")));
            gpus
        })
    }
}

fn nvidia() -> Option<Vec<Gpu>> {
    const CAPABILITY_MAJOR: c_int = 75;
    const CAPABILITY_MINOR: c_int = 76;
    type Query = unsafe extern "C" fn(*mut c_int) -> c_int;
    type Get = unsafe extern "C" fn(*mut c_int, c_int) -> c_int;
    type Attribute = unsafe extern "C" fn(*mut c_int, c_int, c_int) -> c_int;
    type Name = unsafe extern "C" fn(*mut c_char, c_int, c_int) -> c_int;
    let read = |call: &dyn Fn(*mut c_int) -> c_int| {
        let mut value = 0;
        (call(&mut value) == 0).then_some(value)
    };
    // SAFETY: the signatures are those of the CUDA driver API, every pointer is to a live local of
    // the size passed, and the library is never unloaded.
    unsafe {
        let cuda = Box::leak(Box::new(Library::new("libcuda.so.1").ok()?));
        let init = *cuda
            .get::<unsafe extern "C" fn(u32) -> c_int>(b"cuInit")
            .ok()?;
        let version = *cuda.get::<Query>(b"cuDriverGetVersion").ok()?;
        let count = *cuda.get::<Query>(b"cuDeviceGetCount").ok()?;
        let get = *cuda.get::<Get>(b"cuDeviceGet").ok()?;
        let attribute = *cuda.get::<Attribute>(b"cuDeviceGetAttribute").ok()?;
        let name_of = *cuda.get::<Name>(b"cuDeviceGetName").ok()?;
        let mut loaded: libc::Dl_info = std::mem::zeroed();
        if init(0) != 0 || libc::dladdr(init as *const _, &mut loaded) == 0 {
            return None;
        }
        let library = OsStr::from_bytes(CStr::from_ptr(loaded.dli_fname).to_bytes());
        let version = read(&|out| version(out))?;
        let describe = |ordinal: c_int| {
            let device = read(&|out| get(out, ordinal))?;
            let major = read(&|out| attribute(out, CAPABILITY_MAJOR, device))?;
            let minor = read(&|out| attribute(out, CAPABILITY_MINOR, device))?;
            let mut name = [0; 256];
            name_of(name.as_mut_ptr(), 255, device);
            Some(Gpu {
                arch: format!("sm_{major}{minor}").parse().ok()?,
                name: CStr::from_ptr(name.as_ptr()).to_string_lossy().into_owned(),
                driver: format!("CUDA {}.{}", version / 1000, version % 1000 / 10),
                library: std::path::absolute(library).ok(),
            })
        };
        Some((0..read(&|out| count(out))?).filter_map(describe).collect())
    }
}

/// LLVM asks CUDA for waits that sleep. This restores its default, which spins if there are enough cores.
pub(crate) fn restore_default_waits() -> Option<()> {
    // SAFETY: the signature is that of the CUDA driver API, which refuses an ordinal with no device.
    unsafe {
        let cuda = Library::new("libcuda.so.1").ok()?;
        let set_flags = cuda
            .get::<unsafe extern "C" fn(c_int, u32) -> c_int>(b"cuDevicePrimaryCtxSetFlags_v2")
            .ok()?;
        for ordinal in 0..Gpu::all().len() {
            set_flags(ordinal as c_int, 0);
        }
    }
    Some(())
}

/// Reads the kernel driver's topology, in which a CPU has the target version 0.
fn amd(topology: &Path) -> Vec<Gpu> {
    let describe = |node: PathBuf| {
        let properties = fs::read_to_string(node.join("properties")).ok()?;
        let mut lines = properties.lines();
        let version = lines.find_map(|line| line.strip_prefix("gfx_target_version "))?;
        let version: u32 = version.parse().ok()?;
        let (major, minor, step) = (version / 10000, version / 100 % 100, version % 100);
        let arch = format!("gfx{major}{minor}{step:x}").parse().ok()?;
        let kernel = fs::read_to_string("/proc/sys/kernel/osrelease").unwrap_or_default();
        Some(Gpu {
            arch,
            name: format!("AMD {arch}"),
            driver: format!("amdgpu on Linux {}", kernel.trim()),
            library: None,
        })
    };
    let nodes = (0..).map(|node| topology.join(node.to_string()));
    nodes
        .take_while(|node| node.exists())
        .filter_map(describe)
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn amd_topology_names_gpus_and_skips_cpus() {
        let topology = tempfile::tempdir().unwrap();
        for (node, version) in [0, 90010, 110000].iter().enumerate() {
            let node = topology.path().join(node.to_string());
            fs::create_dir(&node).unwrap();
            let properties = format!("simd_count 4\ngfx_target_version {version}\n");
            fs::write(node.join("properties"), properties).unwrap();
        }
        let found: Vec<Arch> = amd(topology.path()).iter().map(|gpu| gpu.arch).collect();
        assert_eq!(found, [Arch::GFX90A, Arch::GFX1100]);
    }
}
