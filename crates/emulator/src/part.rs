//! The GPUs that can be emulated.

use crate::Vendor;

/// The properties of a real GPU. The host library sizes its grids from them.
#[derive(Clone, Debug)]
pub struct Part {
    /// The compiler's name for the architecture, such as `sm_90`.
    pub arch: String,
    pub vendor: Vendor,
    /// The product whose properties these are.
    pub product: &'static str,
    /// Lanes in a warp.
    pub lanes: u32,
    /// Multiprocessors or compute units.
    pub units: u32,
    pub warps_per_unit: u32,
    pub memory_bytes: u64,
}

impl Part {
    /// The most threads that a team can have.
    pub const MAX_THREADS: u32 = 1024;

    /// The part for an architecture: a product of its generation, or of the nearest one.
    pub fn named(arch: &str) -> Option<Self> {
        let (vendor, product, lanes, units, warps_per_unit, gibibytes) = match sm_version(arch) {
            Some(..80) => (Vendor::Nvptx, "T4", 32, 40, 32, 16),
            Some(80..90) => (Vendor::Nvptx, "A100", 32, 108, 64, 80),
            Some(90..) => (Vendor::Nvptx, "H100", 32, 132, 64, 80),
            None => match arch.strip_prefix("gfx")?.as_bytes() {
                [b'9', b'0', _] => (Vendor::Amdgcn, "MI210", 64, 104, 32, 64),
                [b'9', _, _] => (Vendor::Amdgcn, "MI300X", 64, 304, 32, 192),
                [b'1', _, _, _] => (Vendor::Amdgcn, "RX 7900 XTX", 32, 96, 32, 24),
                _ => return None,
            },
        };
        Some(Self {
            arch: arch.to_owned(),
            vendor,
            product,
            lanes,
            units,
            warps_per_unit,
            memory_bytes: gibibytes << 30,
        })
    }

    /// 90 for `sm_90`; 0 on AMD.
    pub fn compute_capability(&self) -> u32 {
        sm_version(&self.arch).unwrap_or(0)
    }

    /// Ticks in a second of the constant-rate clock that kernels read.
    pub fn clock_hertz(&self) -> u64 {
        match self.vendor {
            Vendor::Nvptx => 1_000_000_000,
            Vendor::Amdgcn => 100_000_000,
        }
    }
}

fn sm_version(arch: &str) -> Option<u32> {
    let digits = arch.strip_prefix("sm_")?.trim_end_matches(['a', 'f']);
    digits.parse().ok()
}
