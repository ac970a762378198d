//! The device images that the linker packs into an executable.

use std::{
    ffi::CStr,
    fs,
    path::{Path, PathBuf},
    process::Command,
};

use anyhow::{Context, Result, ensure};
use object::{Object, ObjectSection};

use crate::{Arch, stdout_of};

/// One architecture's linked device code: a cubin or an AMD code object.
#[derive(Clone, Debug)]
pub struct Image {
    pub arch: Arch,
    pub bytes: Vec<u8>,
}

/// The images in an executable or shared library; none if it has no kernel or device variable.
pub fn images(path: &Path) -> Result<Vec<Image>> {
    unpack_all(&read_binaries(path)?).with_context(|| format!("in {}", path.display()))
}

/// The offload binaries of an executable or shared library, one after another.
pub(crate) fn read_binaries(path: &Path) -> Result<Vec<u8>> {
    let name = path.display();
    let bytes = fs::read(path).with_context(|| format!("cannot read {name}"))?;
    let elf = object::File::parse(&*bytes)
        .ok()
        .with_context(|| format!("{name} is neither an executable nor C, C++ or Fortran source"))?;
    let get_section = |name: &str| {
        elf.section_by_name(name)?
            .data()
            .ok()
            .filter(|it| !it.is_empty())
    };
    Ok(get_section("llvm_offload_entries")
        .and(get_section(".llvm.offloading"))
        .unwrap_or_default()
        .to_vec())
}

pub(crate) fn unpack_all(mut binaries: &[u8]) -> Result<Vec<Image>> {
    let mut images = Vec::new();
    while !binaries.is_empty() {
        let (arch, image, size) = unpack(binaries).context("the device code is damaged")?;
        images.push(Image {
            arch: arch.parse()?,
            bytes: image.to_vec(),
        });
        binaries = binaries.get(size.next_multiple_of(8)..).unwrap_or_default();
    }
    Ok(images)
}

/// Reads one of LLVM's offload binaries: its architecture, its image and its whole size.
fn unpack(binary: &[u8]) -> Option<(&str, &[u8], usize)> {
    let word = |base: usize, offset: usize| {
        let bytes = binary.get(base..)?.get(offset..)?.first_chunk()?;
        Some(usize::from_le_bytes(*bytes))
    };
    let text = |offset: usize| {
        let text = CStr::from_bytes_until_nul(binary.get(offset..)?).ok()?;
        text.to_str().ok()
    };
    binary.strip_prefix(b"\x10\xff\x10\xad")?;
    let size = word(0, 8).filter(|size| (1..=binary.len()).contains(size))?;
    let entry = word(0, 16)?;
    let (pairs, count) = (word(entry, 8)?, word(entry, 16)?);
    let (_, arch) = (0..count)
        .map_while(|pair| Some((text(word(pairs, 16 * pair)?)?, word(pairs, 16 * pair + 8)?)))
        .find(|&(key, _)| key == "arch")?;
    let image = binary.get(word(entry, 24)?..)?.get(..word(entry, 32)?)?;
    Some((text(arch)?, image, size))
}

/// The architectures of a program's device code, which may lie in a shared library that it links.
/// Having none is an error.
pub fn architectures(executable: &Path) -> Result<Vec<Arch>> {
    let mut found = images(executable)?;
    if found.is_empty() {
        for library in shared_libraries(executable)? {
            found.extend(images(&library)?);
        }
    }
    ensure!(
        !found.is_empty(),
        "{} has no device code; it needs a target region, and to be built with `devicertl cc`",
        executable.display()
    );
    Ok(found.iter().map(|image| image.arch).collect())
}

/// The linked libraries that may hold device code: none unless libomptarget is among them.
pub fn shared_libraries(executable: &Path) -> Result<Vec<PathBuf>> {
    let mut ldd = Command::new("ldd");
    // ldd fails on a static executable, which has no libraries.
    let listing = stdout_of(ldd.arg(std::path::absolute(executable)?)).unwrap_or_default();
    let paths = listing
        .lines()
        .filter(|line| listing.contains("libomptarget") && !line.contains("libLLVM"))
        .filter_map(|line| line.split_once(" => ")?.1.rsplit_once(" ("));
    Ok(paths.map(|(path, _)| path.into()).collect())
}
