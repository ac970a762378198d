//! Reads the architectures from the offload flags that a build already has, in any of clang's spellings.

use std::{ffi::OsString, fs, os::unix::ffi::OsStringExt};

use anyhow::{Context, Result, bail, ensure};
use host_harness::{Arch, Device, Placement, Vendor};

const MAX_RESPONSE_FILE_DEPTH: usize = 20;
/// A response file with one of these is replaced by its contents.
const PREFIXES: [&str; 11] = [
    "--offload-arch",
    "--offload-targets",
    "-fopenmp-targets",
    "-Xopenmp-target",
    "-foffload-lto",
    "-march=sm_",
    "-march=gfx",
    "--arch",
    "--runtime",
    "--no-pass",
    "@",
];

pub fn expand_response_files(arguments: Vec<OsString>, depth: usize) -> Result<Vec<OsString>> {
    ensure!(
        depth < MAX_RESPONSE_FILE_DEPTH,
        "response files nest over {MAX_RESPONSE_FILE_DEPTH} deep"
    );
    let mut expanded = Vec::new();
    for argument in arguments {
        let path = argument
            .as_encoded_bytes()
            .strip_prefix(b"@")
            .map(|it| OsString::from_vec(it.into()));
        // The compiler reports a file that it cannot read.
        let text = path.and_then(|it| fs::read(it).ok());
        let text = text.map(|it| {
            Vec::from_iter(
                it.strip_prefix("\u{feff}".as_bytes())
                    .unwrap_or(&it)
                    .iter()
                    .copied()
                    .filter(|&it| it != b'\r'),
            )
        });
        let words = text.and_then(|it| shlex::bytes::split(&it));
        match words.filter(|words| {
            words
                .iter()
                .any(|word| PREFIXES.iter().any(|it| word.starts_with(it.as_bytes())))
        }) {
            Some(words) => expanded.extend(expand_response_files(
                words.into_iter().map(OsString::from_vec).collect(),
                depth + 1,
            )?),
            None => expanded.push(argument),
        }
    }
    Ok(expanded)
}

#[derive(Debug, Default, PartialEq)]
pub struct OffloadFlags {
    pub archs: Vec<Arch>,
    /// Those that `-fopenmp-targets` names.
    pub vendors: Vec<Vendor>,
    /// The compiler's arguments, with each architecture as an `--offload-arch`.
    pub arguments: Vec<OsString>,
}

/// The list in a flag that names GPU architectures.
fn find_arch_list(flag: &str) -> Option<&str> {
    let is_gpu = |name: &&str| name.starts_with("sm_") || name.starts_with("gfx");
    flag.strip_prefix("--offload-arch=")
        .or(flag.strip_prefix("-march=").filter(is_gpu))
}

fn parse_triple(triple: &str) -> Result<Vendor> {
    let is_named = |vendor: &Vendor| vendor.triple().split('-').next() == triple.split('-').next();
    Vendor::ALL
        .into_iter()
        .find(is_named)
        .with_context(|| format!("the offload target `{triple}` is neither nvptx64 nor amdgcn"))
}

impl OffloadFlags {
    pub fn parse(arguments: Vec<OsString>) -> Result<Self> {
        let (mut flags, mut arguments) = (Self::default(), arguments.into_iter().peekable());
        while let Some(argument) = arguments.next() {
            let text = argument.to_string_lossy();
            let (name, value) = text.split_once('=').unwrap_or((&text, ""));
            if let Some(list) = find_arch_list(&text) {
                flags.add_archs(list)?;
                continue;
            }
            match name {
                "-fopenmp-targets" | "--offload-targets" => flags.vendors.extend(
                    value
                        .split(',')
                        .map(parse_triple)
                        .collect::<Result<Vec<_>>>()?,
                ),
                "-Xopenmp-target"
                    if arguments
                        .peek()
                        .is_some_and(|it| find_arch_list(&it.to_string_lossy()).is_some()) => {}
                // The compiler matches the triple's text, which `-fopenmp-targets` no longer gives it.
                "-Xopenmp-target" if !value.is_empty() => flags
                    .arguments
                    .push(format!("{name}={}", parse_triple(value)?.triple()).into()),
                // The runtime must be linked into one module with the kernels.
                "-foffload-lto" if value == "thin" => flags.arguments.push("-foffload-lto".into()),
                _ => flags.arguments.push(argument),
            }
        }
        Ok(flags)
    }

    fn add_archs(&mut self, list: &str) -> Result<()> {
        for name in list.split(',') {
            self.archs.push(match name {
                "native" => Device::choose(&[], Placement::Gpu)?.arch(),
                _ => name.parse()?,
            });
        }
        // The text keeps AMD's target features.
        self.arguments.push(format!("--offload-arch={list}").into());
        Ok(())
    }

    /// `requested`, and default architectures if the flags leave any open.
    pub fn complete_archs(&self, mut requested: Vec<Arch>) -> Result<Vec<Arch>> {
        if requested.is_empty() && self.archs.is_empty() && self.vendors.is_empty() {
            return Arch::get_defaults();
        }
        for &vendor in &self.vendors {
            if self
                .archs
                .iter()
                .chain(&requested)
                .all(|it| it.vendor() != vendor)
            {
                let defaults = Vec::from_iter(
                    Arch::get_defaults()?
                        .into_iter()
                        .filter(|it| it.vendor() == vendor),
                );
                if defaults.is_empty() {
                    bail!(
                        "no architecture is named for {}; add --offload-arch=ARCH",
                        vendor.triple()
                    );
                }
                requested.extend(defaults);
            }
        }
        Ok(requested)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_spelling_names_its_architecture() {
        for (line, expected) in [
            (
                "-fopenmp-targets=nvptx64 -Xopenmp-target -march=sm_80 -march=native",
                "--offload-arch=sm_80 -march=native",
            ),
            (
                "-Xopenmp-target=amdgcn-amd-amdhsa -march=gfx90a:xnack+",
                "--offload-arch=gfx90a:xnack+",
            ),
            (
                "-march=gfx90a -foffload-lto=thin",
                "--offload-arch=gfx90a -foffload-lto",
            ),
            (
                "-Xopenmp-target=nvptx64 -O3 --offload-arch=sm_86",
                "-Xopenmp-target=nvptx64-nvidia-cuda -O3 --offload-arch=sm_86",
            ),
        ] {
            let flags = OffloadFlags::parse(line.split(' ').map(Into::into).collect()).unwrap();
            assert_eq!(flags.arguments, Vec::from_iter(expected.split(' ')));
            assert!(flags.archs.len() == 1 && expected.contains(flags.archs[0].name()));
            assert_eq!(flags.complete_archs(Vec::new()).unwrap(), []);
        }
    }
}
