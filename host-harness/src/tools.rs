//! Finds LLVM and the vendors' tools.

use std::{
    env,
    path::{Path, PathBuf},
    process::Command,
};

use anyhow::{Context, Result, ensure};

use crate::{Vendor, stdout_of};

/// The one LLVM release whose compilers read the runtime's bitcode and call its entry points.
pub const LLVM_MAJOR: u32 = 22;
const LIBRARY_DIRECTORIES: &[&str] = &["lib", "lib64", "lib/x86_64-unknown-linux-gnu"];

/// A folder under one of the user's XDG base directories.
pub(crate) fn user_folder(variable: &str, under_home: &str) -> Result<PathBuf> {
    let base = match folder_in(variable) {
        Some(base) => base,
        None => env::home_dir()
            .with_context(|| format!("neither {variable} nor HOME is set"))?
            .join(under_home),
    };
    Ok(base.join("devicertl"))
}

fn folder_in(variable: &str) -> Option<PathBuf> {
    std::path::absolute(env::var_os(variable)?).ok()
}

/// The prefix of the first clang on `PATH` that is of the supported release.
fn find_llvm_on_path() -> Option<PathBuf> {
    let names = [format!("clang-{LLVM_MAJOR}"), "clang".to_owned()];
    let search_path = env::var_os("PATH")?;
    let programs = env::split_paths(&search_path)
        .flat_map(|directory| names.each_ref().map(|name| directory.join(name)));
    let prefixes =
        programs.filter_map(|it| Some(it.canonicalize().ok()?.parent()?.parent()?.to_owned()));
    prefixes.into_iter().find(|prefix| {
        ["lib", "lib64"]
            .iter()
            .any(|it| prefix.join(format!("{it}/clang/{LLVM_MAJOR}")).exists())
    })
}

/// Where `scripts/setup` puts the vendors' tools and LLVM's own runtime.
pub fn tools_folder() -> Result<PathBuf> {
    folder_in("DEVICERTL_TOOLS").map_or_else(|| user_folder("XDG_DATA_HOME", ".local/share"), Ok)
}

/// The compilers and the vendors' tools. Each accessor fails, naming the remedy, if its tool is
/// missing.
#[derive(Clone, Debug)]
pub struct Toolchain {
    llvm: PathBuf,
    tools: PathBuf,
}

impl Toolchain {
    /// Takes LLVM from `$DEVICERTL_LLVM`, else from Debian's directory or `PATH`, and the rest from
    /// [`tools_folder`].
    pub fn locate() -> Result<Self> {
        let debian = PathBuf::from(format!("/usr/lib/llvm-{LLVM_MAJOR}"));
        let find_elsewhere = || {
            if debian.exists() {
                None
            } else {
                find_llvm_on_path()
            }
        };
        Ok(Self {
            llvm: folder_in("DEVICERTL_LLVM")
                .or_else(find_elsewhere)
                .unwrap_or(debian),
            tools: tools_folder()?,
        })
    }

    pub(crate) fn is_distributions_own(&self) -> bool {
        self.llvm == Path::new("/usr")
            || self.llvm == Path::new(&format!("/usr/lib/llvm-{LLVM_MAJOR}"))
    }

    /// An LLVM program, such as `llvm-objdump`.
    pub fn llvm_program(&self, name: &str) -> Result<PathBuf> {
        self.find_in_llvm(&["bin"], name)
    }

    fn find_in_llvm(&self, directories: &[&str], name: &str) -> Result<PathBuf> {
        let get_path = |directory: &&str| self.llvm.join(directory).join(name);
        directories.iter().map(get_path).find(|it| it.exists()).with_context(|| {
            format!(
                "{} is missing; install it from LLVM {LLVM_MAJOR} (on Debian, run scripts/setup), or set DEVICERTL_LLVM to that release's prefix",
                get_path(&directories[0]).display()
            )
        })
    }

    /// `clang`, `clang++` or `flang`, if it belongs to the supported LLVM release.
    pub fn compiler(&self, name: &str) -> Result<PathBuf> {
        let path = self.llvm_program(name)?;
        let version = stdout_of(Command::new(&path).arg("-dumpversion"))?;
        let version = version.trim();
        ensure!(
            version.split('.').next() == Some(&LLVM_MAJOR.to_string()),
            "{} is LLVM {version}, but devicertl needs LLVM {LLVM_MAJOR}",
            path.display()
        );
        Ok(path)
    }

    /// The host's offloading library.
    pub fn libomptarget(&self) -> Result<PathBuf> {
        self.find_in_llvm(LIBRARY_DIRECTORIES, "libomptarget.so")
    }

    /// The library through which a session of Rust kernels reaches a GPU.
    pub fn find_offload_library(&self) -> Result<PathBuf> {
        self.find_in_llvm(
            LIBRARY_DIRECTORIES,
            &format!("libLLVMOffload.so.{LLVM_MAJOR}.1"),
        )
    }

    /// An NVIDIA program, such as `cuobjdump`.
    pub fn cuda_program(&self, name: &str) -> Result<PathBuf> {
        present(self.tools.join("cuda/bin").join(name))
    }

    /// What the compilers need from a vendor: a CUDA installation, or ROCm's device libraries.
    pub fn vendor_folder(&self, vendor: Vendor) -> Result<PathBuf> {
        let (folder, files): (&str, &[&str]) = match vendor {
            Vendor::Nvptx => (
                "cuda",
                &[
                    "bin/ptxas",
                    "bin/nvlink",
                    "nvvm/libdevice/libdevice.10.bc",
                    "include",
                ],
            ),
            Vendor::Amdgcn => ("rocm/lib/amdgcn/bitcode", &["ocml.bc"]),
        };
        let folder = self.tools.join(folder);
        for file in files {
            present(folder.join(file))?;
        }
        Ok(folder)
    }

    /// The prefix that holds LLVM's own device runtime, for comparison.
    pub fn baseline(&self) -> Result<PathBuf> {
        let prefix = self.tools.join("baseline");
        for vendor in Vendor::ALL {
            present(library_folder(&prefix, vendor).join("libompdevice.a"))?;
        }
        Ok(prefix)
    }
}

/// Where a prefix keeps one vendor's device runtime.
pub(crate) fn library_folder(prefix: &Path, vendor: Vendor) -> PathBuf {
    prefix.join("lib").join(vendor.triple())
}

fn present(path: PathBuf) -> Result<PathBuf> {
    ensure!(
        path.exists(),
        "{} is missing; run scripts/setup to install it",
        path.display()
    );
    Ok(path)
}
