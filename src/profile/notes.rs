//! What a program's files say of its kernels: their source lines, footprints and the compiler pass's notes.

use std::{
    collections::{BTreeMap, BTreeSet},
    path::Path,
};

use abi::note;
use anyhow::Result;
use host_harness::{Arch, Footprint, Toolchain, footprints, images, shared_libraries};

use super::Region;

#[derive(Default)]
pub struct KernelNotes {
    footprints: BTreeMap<String, Footprint>,
    /// Function, kind and text.
    notes: BTreeSet<[String; 3]>,
}

impl KernelNotes {
    /// Reads `executable` and the libraries that it links.
    pub fn read(executable: &Path, arch: Arch) -> Result<Self> {
        let (toolchain, mut found) = (Toolchain::locate()?, Self::default());
        for file in shared_libraries(executable)?
            .iter()
            .map(|it| it.as_path())
            .chain([executable])
        {
            if let Some(image) = images(file)?.into_iter().find(|it| it.arch.runs_on(arch)) {
                found
                    .footprints
                    .extend(footprints(&toolchain, file, image.arch)?);
                // Bitcode stores the strings of metadata as plain bytes.
                for start in memchr::memmem::find_iter(&image.bytes, note::PREFIX) {
                    let line = image.bytes[start + note::PREFIX.len()..]
                        .split(|&it| it == b'\n')
                        .next()
                        .unwrap_or_default();
                    let fields = Vec::from_iter(
                        String::from_utf8_lossy(line)
                            .splitn(3, '\t')
                            .map(String::from),
                    );
                    found.notes.extend(<[String; 3]>::try_from(fields));
                }
            }
        }
        Ok(found)
    }

    /// The notes on `kernel`, and on the regions that were outlined from it.
    fn find_texts(&self, kernel: &str, kind: &str) -> Vec<String> {
        let related = self
            .notes
            .range([kernel.to_owned(), String::new(), String::new()]..)
            .take_while(|it| it[0].starts_with(kernel));
        let is_match = |it: &&[String; 3]| {
            it[1] == kind && !it[0][kernel.len()..].starts_with(|it: char| it.is_ascii_digit())
        };
        BTreeSet::from_iter(related.filter(is_match).map(|it| it[2].clone()))
            .into_iter()
            .collect()
    }

    /// A kernel's name is `__omp_offloading_DEVICE_INODE_FUNCTION_lLINE`.
    pub fn describe_kernel(&self, kernel: &str) -> Region {
        let name = kernel
            .strip_prefix(abi::KERNEL_PREFIX)
            .and_then(|it| it.splitn(3, '_').nth(2))
            .unwrap_or(kernel);
        let (function, line) = name.rsplit_once("_l").unwrap_or((name, "?"));
        let file = self.find_texts(kernel, note::SOURCE).pop();
        Region {
            name: name.into(),
            source: format!(
                "{}:{}",
                file.as_deref().unwrap_or(function),
                line.split('_').next().unwrap_or(line)
            ),
            footprint: self.footprints.get(kernel).copied(),
            applied: self.find_texts(kernel, note::APPLIED),
            missed: self.find_texts(kernel, note::MISSED),
            ..Region::default()
        }
    }
}
