//! Compiles a `devicertl-kernel` crate for NVIDIA and AMD, from a build script.
//!
//! This is apart from `host-harness` because it links libLLVM, and a program that launches kernels
//! should not.

use std::{
    collections::BTreeSet,
    env, fs,
    path::{Path, PathBuf},
};

use anyhow::{Context as _, Result, anyhow, ensure};
use cargo_metadata::{DependencyKind, MetadataCommand};
use device_build::{DeviceCrate, Vendor};
use host_harness::{ARCHITECTURES_VARIABLE, Arch, Gpu, kernels::Sources};
use inkwell::{context::Context, module::Module};

/// Compiles the kernel crate in `directory` into `OUT_DIR`, where `include_kernels!` finds it under
/// that directory's name, and tells cargo when to do so again.
pub fn build(directory: impl AsRef<Path>) -> Result<()> {
    let out =
        env::var_os("OUT_DIR").context("OUT_DIR is not set; call this from a build script")?;
    for source in find_local_sources(directory.as_ref())? {
        println!("cargo::rerun-if-changed={}", source.display());
    }
    println!("cargo::rerun-if-env-changed={ARCHITECTURES_VARIABLE}");
    let stem = compile_bitcode(directory.as_ref(), out.as_ref())?;
    let read = |extension: &str| fs::read(stem.with_added_extension(extension));
    let sources = Sources {
        nvptx: &read("nvptx.bc")?,
        amdgcn: &read("amdgcn.bc")?,
        signatures: &String::from_utf8(read("signatures")?)?,
    };
    // With no GPU and no architecture named, the code is for the emulator, where registers cost nothing.
    let is_for_emulator = Gpu::all().is_empty() && env::var_os(ARCHITECTURES_VARIABLE).is_none();
    let formats_panics = is_for_emulator || env::var_os("CARGO_CFG_DEBUG_ASSERTIONS").is_some();
    let images = sources.link_images(&Arch::get_defaults()?, formats_panics)?;
    Ok(fs::write(stem.with_added_extension("images"), images)?)
}

/// Writes `NAME.nvptx.bc`, `NAME.amdgcn.bc` and `NAME.signatures` into `out`, where `NAME` is that
/// of the kernel crate's `directory`. Returns their path without the extension.
pub fn compile_bitcode(directory: &Path, out: &Path) -> Result<PathBuf> {
    let directory = canonicalize_path(directory)?;
    let name = directory
        .file_name()
        .context("the crate's directory has no name")?
        .display();
    fs::create_dir_all(out).with_context(|| format!("cannot create {}", out.display()))?;
    let out = out.canonicalize()?;
    // All the kernel crates under one of cargo's target directories share a build of `core`.
    let target = device_build::find_target_directory(&out);
    let kernels = DeviceCrate {
        manifest: &directory.join("Cargo.toml"),
        target_dir: &target.join("device-kernels"),
        // The program's link resolves them, to the runtime or to the program's own functions.
        may_import: &|_| true,
        reports_panics: true,
        minimizes_size: false,
    };
    let mut all_signatures = Vec::new();
    for vendor in Vendor::ALL {
        let path = out.join(format!("{name}.{}.bc", vendor.name()));
        fs::write(&path, kernels.bitcode(vendor)?)?;
        all_signatures.push(signatures(&path)?);
    }
    // The host checks arguments against one list.
    all_signatures.dedup();
    ensure!(
        all_signatures.len() == 1,
        "the kernels' signatures differ between NVIDIA and AMD"
    );
    fs::write(out.join(format!("{name}.signatures")), &all_signatures[0])?;
    Ok(out.join(name.to_string()))
}

/// The lines that `kernel!` left in the bitcode, in order of name.
fn signatures(bitcode: &Path) -> Result<Vec<u8>> {
    let context = Context::create();
    let module =
        Module::parse_bitcode_from_path(bitcode, &context).map_err(|error| anyhow!("{error}"))?;
    let mut lines = Vec::new();
    for global in module.get_globals() {
        if global
            .get_name()
            .to_bytes()
            .starts_with(b"devicertl_signature_")
        {
            let text = global
                .get_initializer()
                .filter(|text| text.is_array_value());
            let text = text
                .context("a kernel's signature is not text")?
                .into_array_value();
            lines.push([text.as_const_string().unwrap_or_default(), b"\n"].concat());
        }
    }
    lines.sort();
    Ok(lines.concat())
}

/// The sources and manifests of the crate in `directory`, and of its transitive path dependencies.
fn find_local_sources(directory: &Path) -> Result<Vec<PathBuf>> {
    let (mut pending, mut visited) = (vec![directory.to_owned()], BTreeSet::new());
    while let Some(directory) = pending.pop() {
        let directory = canonicalize_path(&directory)?;
        let manifest = directory.join("Cargo.toml");
        if !visited.insert(directory) {
            continue;
        }
        // Resolving dependencies would download those of the whole workspace, for every platform.
        let metadata = MetadataCommand::new()
            .manifest_path(&manifest)
            .no_deps()
            .exec()?;
        let packages = metadata.packages.into_iter();
        let dependencies = packages
            .filter(|package| package.manifest_path == manifest)
            .flat_map(|package| package.dependencies)
            .filter(|dependency| dependency.kind == DependencyKind::Normal);
        pending.extend(dependencies.filter_map(|dependency| Some(dependency.path?.into())));
    }
    let paths = visited
        .iter()
        .flat_map(|it| [it.join("src"), it.join("Cargo.toml")]);
    Ok(paths.filter(|path| path.exists()).collect())
}

fn canonicalize_path(path: &Path) -> Result<PathBuf> {
    path.canonicalize()
        .with_context(|| format!("cannot read {}", path.display()))
}
