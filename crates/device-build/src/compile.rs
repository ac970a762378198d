//! Runs cargo for a GPU target.

use crate::{DeviceCrate, Vendor};
use anyhow::{Context, Result, ensure};
use cargo_metadata::Message;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

/// The release of Rust that compiles for a GPU. Its LLVM must be no newer than clang's, which reads
/// neither the bitcode nor the text of a later one.
const DEVICE_RUST: &str = include_str!("../rust-version").trim_ascii();

/// Cargo's target directory that contains `out`, or else `out` itself.
pub fn find_target_directory(out: &Path) -> &Path {
    let is_target = |directory: &&Path| directory.join("CACHEDIR.TAG").exists();
    out.ancestors().find(is_target).unwrap_or(out)
}

/// A release build of `manifest` that takes no flags or wrappers from the cargo that runs the
/// calling build script.
pub fn nested_cargo(manifest: &Path, target_dir: &Path) -> Command {
    let cargo = std::env::var_os("CARGO").unwrap_or_else(|| "cargo".into());
    release_build(Command::new(cargo), manifest, target_dir)
}

fn release_build(mut cargo: Command, manifest: &Path, target_dir: &Path) -> Command {
    cargo
        .args(["build", "--release", "--manifest-path"])
        .arg(manifest)
        .arg("--target-dir")
        .arg(target_dir);
    for inherited in [
        "CARGO_ENCODED_RUSTFLAGS",
        "RUSTFLAGS",
        "RUSTC_WORKSPACE_WRAPPER",
        "CARGO_BUILD_TARGET",
        "CLIPPY_ARGS",
    ] {
        cargo.env_remove(inherited);
    }
    cargo
}

/// The unoptimised bitcode of the crate's dependencies and, last, of the crate itself.
pub fn bitcode_files(device_crate: &DeviceCrate, vendor: Vendor) -> Result<Vec<PathBuf>> {
    // Nothing may be optimised before it is marked convergent, or a barrier could be duplicated.
    // `linker-plugin-lto` spares rustc from generating machine code.
    let flags = format!(
        "-Ctarget-cpu={} --emit=llvm-bc -Ccodegen-units=1 -Csymbol-mangling-version=v0 -Zunstable-options \
         -Cpanic={} -Clinker-plugin-lto -Cno-prepopulate-passes -Zmir-enable-passes=-JumpThreading -Zmerge-functions=disabled",
        crate::get_processor(vendor),
        if device_crate.reports_panics {
            "abort"
        } else {
            "immediate-abort"
        }
    );
    let mut cargo = Command::new("rustup");
    cargo
        .args(["run", DEVICE_RUST, "cargo"])
        .env_remove("RUSTC");
    let output = release_build(cargo, device_crate.manifest, device_crate.target_dir)
        .args([
            "--lib",
            "-Zbuild-std=core",
            "--message-format=json-render-diagnostics",
            "--target",
            vendor.triple(),
        ])
        .env("RUSTC_BOOTSTRAP", "1")
        .env("RUSTFLAGS", flags)
        .stderr(Stdio::inherit())
        .output()
        .with_context(|| format!("cannot run rustup, which must have Rust {DEVICE_RUST}"))?;
    ensure!(
        output.status.success(),
        "{} does not compile for {}",
        device_crate.manifest.display(),
        vendor.triple()
    );

    let mut files = Vec::new();
    for message in Message::parse_stream(&output.stdout[..]) {
        // GPU back ends expand the `mem*` and arithmetic routines of `compiler_builtins` inline.
        if let Message::CompilerArtifact(artifact) = message?
            && artifact.target.name != "compiler_builtins"
        {
            let paths = artifact.filenames.iter();
            files.extend(paths.filter_map(|path| find_bitcode(path.as_std_path(), vendor)));
        }
    }
    ensure!(
        !files.is_empty(),
        "cargo built no library from {}",
        device_crate.manifest.display()
    );
    Ok(files)
}

/// Cargo does not report `x-HASH.bc`, but it lies beside a device crate's `libx-HASH.rmeta`.
fn find_bitcode(artifact: &Path, vendor: Vendor) -> Option<PathBuf> {
    let stem = artifact
        .file_name()?
        .to_str()?
        .strip_prefix("lib")?
        .strip_suffix(".rmeta")?;
    artifact
        .iter()
        .any(|part| part == vendor.triple())
        .then(|| artifact.with_file_name(format!("{stem}.bc")))
}
