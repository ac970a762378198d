//! Writes the embedded runtime to disk: into an installation prefix, or the user's cache.

use std::{
    fs::{self, Permissions},
    hash::{DefaultHasher, Hash, Hasher},
    io::Write,
    os::unix::fs::{PermissionsExt, symlink},
    path::{Path, PathBuf},
};

use anyhow::{Context, Result};
use tempfile::NamedTempFile;

use crate::{
    Language, Toolchain, Vendor,
    compile::{runtime_flags, vendor_flag, wrap_linker_ptxas},
    tools::{library_folder, user_folder},
};

pub const COMPILER_PASS: &str = "lib/libdevicertl_pass.so";
/// Beside NVIDIA's runtime. It leaves linking that to the compiler pass.
pub(crate) const PLACEHOLDER: &str = "libomptarget-placeholder.bc";
/// Has the form of a CUDA installation, with the wrappers in `bin`.
pub(crate) const WRAPPER_ROOT: &str = "libexec/devicertl";
/// Headers that come before the system's.
pub(crate) const HEADER_OVERRIDES: &str = "include/devicertl";
/// An empty library named `libcuda.so`, which depends on `libcuda.so.1`.
pub(crate) const CUDA_ALIAS: &str = "lib/libcuda-alias.so";
pub(crate) const EMULATOR_DRIVER: &str = "libemulator_driver.so";
const VERSION_GUARD: &str = "share/devicertl/require_llvm.h";
const CMAKE_PACKAGE: &str = "lib/cmake/devicertl/devicertlConfig.cmake";

/// The name of the runtime's bitcode file, as clang looks for it.
pub(crate) fn bitcode_name(vendor: Vendor) -> &'static str {
    match vendor {
        Vendor::Nvptx => "libomptarget-nvptx.bc",
        Vendor::Amdgcn => "libomptarget-amdgpu.bc",
    }
}

/// Installs the runtime, its headers, the compilers' config files and a CMake package. The config
/// files name those of the vendors' tools that `toolchain` has; all else is relative to `prefix`.
pub fn install(prefix: &Path, toolchain: &Toolchain) -> Result<()> {
    write_runtime(prefix)?;
    let guard = include_str!("../prefix/require_llvm.h");
    write(&prefix.join(VERSION_GUARD), guard.as_bytes())?;
    let package = include_str!("../prefix/devicertlConfig.cmake");
    write(&prefix.join(CMAKE_PACKAGE), package.as_bytes())?;

    let root = Path::new("<CFGDIR>/../..");
    for (name, language, pass) in [
        ("clang.cfg", Language::C, true),
        ("clang-no-pass.cfg", Language::C, false),
        ("flang.cfg", Language::Fortran, true),
    ] {
        let mut flags = runtime_flags(language, root, root, pass);
        for vendor in Vendor::ALL {
            if let Ok(folder) = toolchain.vendor_folder(vendor) {
                flags.extend(vendor_flag(language, vendor, &folder));
            }
        }
        if language == Language::Fortran {
            flags.extend(wrap_linker_ptxas(root));
        } else {
            flags.extend(["-include".into(), root.join(VERSION_GUARD).into()]);
        }
        let mut text = Vec::new();
        for flag in flags {
            for &byte in flag.as_encoded_bytes() {
                if b" \t\"'\\#".contains(&byte) {
                    text.push(b'\\');
                }
                text.push(byte);
            }
            text.push(b'\n');
        }
        write(&prefix.join("share/devicertl").join(name), &text)?;
    }
    Ok(())
}

/// Copies the `devicertl` executable into `bin`, beside a wrapper for each of its compilers.
pub fn install_commands(prefix: &Path, executable: &Path) -> Result<()> {
    write_with_mode(&prefix.join("bin/devicertl"), &fs::read(executable)?, 0o755)?;
    for name in ["cc", "c++", "fc"] {
        let script = format!(
            "#!/bin/sh\nself=$(readlink -f \"$0\")\nexec \"${{self%/*}}/devicertl\" {name} \"$@\"\n"
        );
        write_with_mode(
            &prefix.join(format!("bin/devicertl-{name}")),
            script.as_bytes(),
            0o755,
        )?;
    }
    Ok(())
}

fn write_runtime(prefix: &Path) -> Result<()> {
    for (vendor, bitcode, support) in [
        (
            Vendor::Nvptx,
            embedded::NVPTX_BITCODE,
            embedded::NVPTX_SUPPORT_BITCODE,
        ),
        (
            Vendor::Amdgcn,
            embedded::AMDGCN_BITCODE,
            embedded::AMDGCN_SUPPORT_BITCODE,
        ),
    ] {
        let folder = library_folder(prefix, vendor);
        write(&folder.join(bitcode_name(vendor)), bitcode)?;
        write(&folder.join(abi::SUPPORT_LIBRARY_FILE), support)?;
        let mut archive = ar::Builder::new(Vec::new());
        let mut header = ar::Header::new("devicertl.bc".into(), bitcode.len() as u64);
        header.set_mode(0o644);
        archive.append(&header, bitcode)?;
        write(&folder.join("libompdevice.a"), &archive.into_inner()?)?;
    }
    let placeholder = library_folder(prefix, Vendor::Nvptx).join(PLACEHOLDER);
    write(&placeholder, embedded::PLACEHOLDER_BITCODE)?;
    for (name, text) in embedded::HEADERS {
        write(&prefix.join("include").join(name), text.as_bytes())?;
    }
    let configuration = prefix.join(HEADER_OVERRIDES).join("bits/c++config.h");
    write(&configuration, embedded::CXX_CONFIGURATION)?;
    for (name, program) in embedded::WRAPPERS {
        write_with_mode(
            &prefix.join(WRAPPER_ROOT).join("bin").join(name),
            program,
            0o755,
        )?;
    }
    write(&prefix.join(COMPILER_PASS), embedded::COMPILER_PASS)
}

fn write(path: &Path, contents: &[u8]) -> Result<()> {
    write_with_mode(path, contents, 0o644)
}

/// Replaces the file whole, so that a compiler that is reading the old one is not disturbed.
fn write_with_mode(path: &Path, contents: &[u8], mode: u32) -> Result<()> {
    let attempt = || {
        let folder = path.parent().context("it has no folder")?;
        fs::create_dir_all(folder)?;
        let mut file = NamedTempFile::new_in(folder)?;
        file.write_all(contents)?;
        fs::set_permissions(&file, Permissions::from_mode(mode))?;
        file.persist(path)?;
        anyhow::Ok(())
    };
    attempt().with_context(|| format!("cannot write {}", path.display()))
}

/// The cache folder `name`. If it is new, `fill` writes it, and it appears whole or not at all.
pub(crate) fn cached(name: &str, fill: impl FnOnce(&Path) -> Result<()>) -> Result<PathBuf> {
    let cache = user_folder("XDG_CACHE_HOME", ".cache")?;
    let folder = cache.join(name);
    if !folder.exists() {
        let draft = fs::create_dir_all(&cache)
            .and_then(|()| tempfile::tempdir_in(&cache))
            .with_context(|| {
                let cache = cache.display();
                format!("cannot write to {cache}; set XDG_CACHE_HOME to another folder")
            })?;
        fill(draft.path())?;
        match fs::rename(&draft, &folder) {
            // Another process finished first.
            Err(_) if folder.exists() => {}
            renamed => renamed?,
        }
    }
    Ok(folder)
}

/// A prefix in the user's cache that holds this build's runtime, headers and emulator.
pub fn unpacked() -> Result<PathBuf> {
    cached(embedded::DIGEST, |prefix| {
        write_runtime(prefix)?;
        write(&prefix.join(CUDA_ALIAS), embedded::CUDA_ALIAS)?;
        let drivers = prefix.join("emulator");
        write(&drivers.join(EMULATOR_DRIVER), embedded::EMULATOR_DRIVER)?;
        // Standing in for both drivers also hides the real GPUs of the other vendor.
        for vendor in Vendor::ALL {
            symlink(EMULATOR_DRIVER, drivers.join(vendor.driver_library()))?;
        }
        Ok(())
    })
}

/// The folder that presents the emulator as both vendors' drivers.
pub fn emulator_drivers() -> Result<PathBuf> {
    Ok(unpacked()?.join("emulator"))
}

/// A folder that presents NVIDIA's `libcuda.so.1` as `libcuda.so`, the only name that libomptarget
/// tries and one that a machine with only the driver may lack.
pub(crate) fn cuda_link(library: &Path) -> Result<PathBuf> {
    cached(&name_for("libcuda", library), |folder| {
        let link = folder.join(Vendor::Nvptx.driver_library());
        Ok(symlink(library, link)?)
    })
}

pub(crate) fn name_for(kind: &str, contents: impl Hash) -> String {
    let mut hasher = DefaultHasher::new();
    contents.hash(&mut hasher);
    format!("{kind}-{:016x}", hasher.finish())
}
