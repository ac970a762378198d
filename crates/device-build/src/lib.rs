//! Compiles a `no_std` crate for a GPU and finishes its bitcode, so that clang can link it.

mod compile;
mod finish;

use anyhow::Result;
use std::path::Path;

pub use compile::{find_target_directory, nested_cargo};
pub use finish::create_placeholder;
pub use shared_types::Vendor;

/// rustc needs a processor; the finishing step removes all trace of it.
fn get_processor(vendor: Vendor) -> &'static str {
    match vendor {
        Vendor::Nvptx => "sm_75",
        Vendor::Amdgcn => "gfx90a",
    }
}

/// LLVM's names for the memory scopes of a block and of the device.
fn get_scopes(vendor: Vendor) -> (&'static str, &'static str) {
    match vendor {
        Vendor::Nvptx => ("block", "device"),
        Vendor::Amdgcn => ("workgroup", "agent"),
    }
}

/// The operations that Rust cannot express, as LLVM IR.
fn get_primitives(vendor: Vendor) -> [String; 2] {
    let (team, device) = get_scopes(vendor);
    let common = include_str!("../../../devicertl/src/hardware/primitives.ll");
    let own = match vendor {
        Vendor::Nvptx => include_str!("../../../target-nvptx/src/primitives.ll"),
        Vendor::Amdgcn => include_str!("../../../target-amdgcn/src/primitives.ll"),
    };
    [
        common
            .replace("TEAM", team)
            .replace("DEVICE", device)
            .replace("ASSUMPTIONS", abi::SYNC_POINT_ASSUMPTIONS),
        own.to_owned(),
    ]
}

/// A crate to compile for a GPU.
pub struct DeviceCrate<'a> {
    pub manifest: &'a Path,
    /// Where cargo builds. Crates that share it share one build of `core`.
    pub target_dir: &'a Path,
    /// Whether the result may refer to a symbol that it does not define.
    pub may_import: &'a dyn Fn(&str) -> bool,
    /// Whether a panic calls the crate's panic handler, rather than trapping at once. Crates that
    /// differ in this need different builds of `core`.
    pub reports_panics: bool,
    /// Whether all but the inlined exports are optimized for size, which shortens each program's link.
    pub minimizes_size: bool,
}

impl DeviceCrate<'_> {
    /// The crate and all it uses as one module, which exports the crate's unmangled symbols.
    pub fn bitcode(&self, vendor: Vendor) -> Result<Vec<u8>> {
        let files = compile::bitcode_files(self, vendor)?;
        finish::finish(&files, vendor, self)
    }
}

/// The runtime's bitcode, from the workspace at `root`.
pub fn runtime(root: &Path, target_dir: &Path, vendor: Vendor) -> Result<Vec<u8>> {
    let manifest = root.join(format!("target-{}/Cargo.toml", vendor.name()));
    let may_import = |name: &str| vendor == Vendor::Nvptx && name == "vprintf";
    DeviceCrate {
        manifest: &manifest,
        target_dir,
        may_import: &may_import,
        reports_panics: false,
        minimizes_size: false,
    }
    .bitcode(vendor)
}

/// The support library's bitcode. It calls the runtime and the vendor's math library.
pub fn compile_support_library(root: &Path, target_dir: &Path, vendor: Vendor) -> Result<Vec<u8>> {
    const PREFIXES: [&str; 5] = ["__kmpc_", "omp_", "__devicertl_", "__nv_", "__ocml_"];
    const NAMES: [&str; 6] = [
        "malloc",
        "free",
        "printf",
        "memcmp",
        "__errno_location",
        "devicertl_fail",
    ];
    let may_import =
        |name: &str| NAMES.contains(&name) || PREFIXES.iter().any(|it| name.starts_with(it));
    DeviceCrate {
        manifest: &root.join("crates/support/Cargo.toml"),
        target_dir,
        may_import: &may_import,
        reports_panics: false,
        minimizes_size: true,
    }
    .bitcode(vendor)
}
