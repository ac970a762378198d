//! What each kernel's machine code costs, read with the vendors' own tools.

use std::{
    collections::BTreeMap, fmt, fs, num::ParseIntError, path::Path, process::Command, str::FromStr,
};

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};
use tempfile::NamedTempFile;

use crate::{Arch, Toolchain, Vendor, images, stdout_of};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Footprint {
    /// Registers of each thread; on AMD, vector registers.
    pub registers: u64,
    /// Barrier instructions in the kernel's own code.
    pub barriers: u64,
    /// Bytes of static shared memory for each team.
    pub shared_memory: u64,
    pub stack: StackSize,
    /// Call instructions in the kernel's own code.
    pub calls: u64,
}

/// The stack that each thread needs. In JSON it is a number of bytes, or null if unbounded.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(untagged)]
pub enum StackSize {
    Bounded(u64),
    /// The linker found no bound, as with recursion. This compares greater than every bound.
    Unbounded,
}

impl Default for StackSize {
    fn default() -> Self {
        Self::Bounded(0)
    }
}

impl fmt::Display for StackSize {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Bounded(bytes) => bytes.fmt(formatter),
            Self::Unbounded => formatter.pad("unbounded"),
        }
    }
}

impl FromStr for StackSize {
    type Err = ParseIntError;

    fn from_str(text: &str) -> Result<Self, ParseIntError> {
        match text {
            "unbounded" => Ok(Self::Unbounded),
            _ => text.parse().map(Self::Bounded),
        }
    }
}

/// The footprint of every kernel that `executable` holds for `arch`, by kernel name.
pub fn footprints(
    toolchain: &Toolchain,
    executable: &Path,
    arch: Arch,
) -> Result<BTreeMap<String, Footprint>> {
    let image = images(executable)?
        .into_iter()
        .find(|image| image.arch == arch)
        .with_context(|| format!("{} has no {arch} code", executable.display()))?;
    let file = NamedTempFile::new()?;
    fs::write(&file, image.bytes)?;
    match arch.vendor() {
        Vendor::Nvptx => nvidia(toolchain, file.path()),
        Vendor::Amdgcn => amd(toolchain, file.path()),
    }
}

fn nvidia(toolchain: &Toolchain, cubin: &Path) -> Result<BTreeMap<String, Footprint>> {
    let cuobjdump = toolchain.cuda_program("cuobjdump")?;
    let usage = stdout_of(Command::new(cuobjdump).arg("-res-usage").arg(cubin))?;
    let nvdisasm = toolchain.cuda_program("nvdisasm")?;
    let code = stdout_of(Command::new(nvdisasm).arg("--print-code").arg(cubin))?;
    let mut kernels = BTreeMap::new();
    for function in usage.split(" Function ").skip(1) {
        let (name, usage) = function.split_once(':').context("unnamed function")?;
        // Only a kernel has a bank of parameters.
        if !usage.contains("CONSTANT[0]") {
            continue;
        }
        let code = between(&code, &format!("\n.text.{name}:"), "\n//-----")?;
        let stack = match usage.contains("STACK:UNKNOWN") {
            true => StackSize::Unbounded,
            false => StackSize::Bounded(number_after(usage, "STACK:")?),
        };
        let footprint = Footprint {
            registers: number_after(usage, "REG:")?,
            barriers: count(code, &["BAR."]),
            shared_memory: number_after(usage, "SHARED:")?,
            stack,
            calls: count(code, &["CALL."]),
        };
        kernels.insert(name.to_owned(), footprint);
    }
    Ok(kernels)
}

fn amd(toolchain: &Toolchain, object: &Path) -> Result<BTreeMap<String, Footprint>> {
    let readelf = toolchain.llvm_program("llvm-readelf")?;
    let notes = stdout_of(Command::new(readelf).arg("--notes").arg(object))?;
    let objdump = toolchain.llvm_program("llvm-objdump")?;
    let code = stdout_of(Command::new(objdump).arg("--disassemble").arg(object))?;
    let mut kernels = BTreeMap::new();
    for kernel in notes.split("\n  - .").skip(1) {
        let name = between(kernel, "\n    .name:", "\n")?.trim();
        let code = between(&code, &format!(" <{name}>:"), "\n\n")?;
        let stack = match kernel.contains(".uses_dynamic_stack: true") {
            true => StackSize::Unbounded,
            false => StackSize::Bounded(number_after(kernel, ".private_segment_fixed_size:")?),
        };
        let footprint = Footprint {
            registers: number_after(kernel, ".vgpr_count:")?,
            // gfx12 splits a barrier into a signal and a wait.
            barriers: count(code, &["s_barrier"]) - count(code, &["s_barrier_signal"]),
            shared_memory: number_after(kernel, ".group_segment_fixed_size:")?,
            stack,
            calls: count(code, &["s_swappc", "s_call"]),
        };
        kernels.insert(name.to_owned(), footprint);
    }
    Ok(kernels)
}

/// What follows `start`, up to `end` or the end of the text.
fn between<'a>(text: &'a str, start: &str, end: &str) -> Result<&'a str> {
    let (_, rest) = text
        .split_once(start)
        .with_context(|| format!("no `{}` in the tool's output", start.trim()))?;
    Ok(rest.split_once(end).map_or(rest, |(inside, _)| inside))
}

fn number_after(text: &str, key: &str) -> Result<u64> {
    let value = between(text, key, "\n")?.split_whitespace().next();
    Ok(value.unwrap_or_default().parse()?)
}

/// How many instructions start with one of the `mnemonics`.
fn count(code: &str, mnemonics: &[&str]) -> u64 {
    let matches = |word: &&str| mnemonics.iter().any(|start| word.starts_with(start));
    code.split_whitespace().filter(matches).count() as u64
}
