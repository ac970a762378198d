//! Builds the device libraries for both GPU families, and the host programs that the command carries.
//! This is the build script of `crates/embedded`, which holds their bytes.

use anyhow::{Context, Result, ensure};
use device_build::Vendor;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::{env, fs};

/// Packages, each with the file that it builds.
const HOST_PRODUCTS: [(&str, &str); 3] = [
    ("emulator-driver", "libemulator_driver.so"),
    ("compiler-pass", "libcompiler_pass.so"),
    ("flang-wrapper", "flang-wrapper"),
];
/// Everything that the embedded products are built from.
const SOURCES: &[&str] = &[
    "compiler-pass",
    "crates/abi",
    "crates/emulator/src",
    "crates/emulator-driver",
    "crates/flang-wrapper",
    "crates/launch",
    "crates/shared-types",
    "crates/support",
    "devicertl/src",
    "devicertl/entry",
    "target-nvptx",
    "target-amdgcn",
    "include",
    "Cargo.toml",
    "Cargo.lock",
];

fn main() -> Result<()> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"))
        .ancestors()
        .nth(2)
        .context("the crate is not in its workspace")?;
    for source in SOURCES.iter().map(|source| root.join(source)) {
        println!("cargo::rerun-if-changed={}", source.display());
    }
    let out = PathBuf::from(env::var_os("OUT_DIR").context("cargo did not set OUT_DIR")?);
    // So that every profile, and clippy, share one build.
    let target = device_build::find_target_directory(&out);

    let mut digest = DefaultHasher::new();
    let mut embed = |name: &str, bytes: Vec<u8>| {
        bytes.hash(&mut digest);
        fs::write(out.join(name), bytes)
    };
    for vendor in Vendor::ALL {
        let runtime = device_build::runtime(root, &target.join("device"), vendor)?;
        if vendor == Vendor::Nvptx {
            embed(
                "placeholder.bc",
                device_build::create_placeholder(&runtime)?,
            )?;
        }
        embed(&format!("{}.bc", vendor.name()), runtime)?;
        let support = device_build::compile_support_library(root, &target.join("device"), vendor)?;
        embed(&format!("{}-support.bc", vendor.name()), support)?;
    }
    for path in [
        "include/devicertl.h",
        "include/devicertl/bits/c++config.h",
        "crates/flang-wrapper/ptxas",
    ] {
        embed(
            path.rsplit('/').next().unwrap_or(path),
            fs::read(root.join(path))?,
        )?;
    }

    let mut cargo = device_build::nested_cargo(&root.join("Cargo.toml"), &target.join("embedded"));
    cargo.args(
        HOST_PRODUCTS
            .iter()
            .flat_map(|(package, _)| ["--package", package]),
    );
    let status = cargo.stdout(std::io::stderr()).status()?;
    ensure!(status.success(), "cannot build the embedded host programs");
    for (_, file) in HOST_PRODUCTS {
        embed(file, fs::read(target.join("embedded/release").join(file))?)?;
    }
    let stub = link_empty_library(&out, "libcuda.so.1", None)?;
    embed(
        "libcuda-alias.so",
        fs::read(link_empty_library(&out, "libcuda.so", Some(&stub))?)?,
    )?;
    println!("cargo::rustc-env=EMBEDDED_DIGEST={:016x}", digest.finish());
    Ok(())
}

fn link_empty_library(out: &Path, soname: &str, dependency: Option<&Path>) -> Result<PathBuf> {
    // Cargo puts `out` on the library path of tests, where it must not pass for the driver.
    let path = out.join(format!("empty-{soname}"));
    let mut linker = std::process::Command::new("cc");
    linker
        .args([
            "-shared",
            "-nostdlib",
            &format!("-Wl,--no-as-needed,-soname,{soname}"),
            "-o",
        ])
        .arg(&path);
    linker.args(dependency).args(["-x", "c", "/dev/null"]);
    ensure!(linker.status()?.success(), "cannot link {soname}");
    Ok(path)
}
