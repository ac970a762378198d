//! Builds the microkernels in each of the ways that are compared.

use std::{
    collections::{BTreeMap, BTreeSet},
    ffi::OsString,
    fs,
    num::NonZero,
    path::Path,
    process::Command,
    time::Instant,
};

use anyhow::{Context, Result};
use host_harness::{
    Arch, BuildError, BuildOptions, Footprint, Language, Runtime, Toolchain, Vendor,
    check::{Outcome, Verdict},
    footprints, in_parallel, include_kernels,
    kernels::Library,
    stdout_of,
};
use include_dir::{Dir, include_dir};
use serde::{Deserialize, Serialize};

use crate::{
    Selection,
    catalog::{Group, Kernel},
    measure::Progress,
};

static SOURCES: Dir = include_dir!("$CARGO_MANIFEST_DIR/../../benches");
pub(crate) const RUST_KERNELS: Library = include_kernels!("kernels");

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Build {
    /// LLVM's runtime.
    Llvm,
    /// Our runtime alone.
    Plain,
    /// Our runtime and our compiler pass. A Rust kernel has no such build.
    Pass,
    /// Hand-written CUDA, which only a GPU can run.
    Cuda,
}

impl Build {
    pub const ALL: [Self; 4] = [Self::Llvm, Self::Plain, Self::Pass, Self::Cuda];
    pub const OPENMP: [Self; 3] = [Self::Llvm, Self::Plain, Self::Pass];
    pub const OURS: [Self; 2] = [Self::Plain, Self::Pass];

    pub fn name(self) -> &'static str {
        match self {
            Self::Llvm => "LLVM",
            Self::Plain => "plain",
            Self::Pass => "pass",
            Self::Cuda => "CUDA",
        }
    }
}

/// What linking a device runtime took and gave.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Linked {
    /// Of each figure, the largest among the program's kernels.
    pub footprint: Footprint,
    pub link_seconds: f64,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Program {
    pub file: String,
    pub linked: Option<Linked>,
}

/// A program, or why the compiler refused it.
pub type Built = Result<Program, Outcome>;

/// The executables in one folder.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Programs {
    pub(crate) arch: Arch,
    pub(crate) opt_level: String,
    pub(crate) by_kernel: BTreeMap<String, BTreeMap<Build, Built>>,
}

impl Programs {
    /// Builds the selected kernels into `folder`, in those of the `builds` that apply to each.
    pub fn build(
        toolchain: &Toolchain,
        selection: &Selection,
        builds: &[Build],
        (arch, opt_level): (Arch, &str),
        folder: &Path,
        jobs: Option<NonZero<usize>>,
    ) -> Result<Self> {
        fs::create_dir_all(folder)
            .with_context(|| format!("cannot create {}", folder.display()))?;
        let scratch = tempfile::tempdir()?;
        let builder = Builder {
            rust_flags: RUST_KERNELS.unpack(scratch.path())?,
            toolchain,
            arch,
            opt_level,
            sources: scratch.path(),
            folder: &std::path::absolute(folder)?,
        };
        builder.prepare()?;
        let mut kernels: Vec<Kernel> = selection.cases().iter().map(|it| it.kernel).collect();
        kernels.dedup_by_key(|kernel| kernel.name);
        let wants_cuda = builds.contains(&Build::Cuda) && arch.vendor() == Vendor::Nvptx;
        let limits = BTreeSet::from_iter(kernels.iter().filter_map(Kernel::get_cuda));
        let limits = Vec::from_iter(limits.into_iter().filter(|_| wants_cuda));

        let progress = Progress::new(format!("{arch} built"), limits.len() + kernels.len());
        let limits = in_parallel(&limits, jobs, |&name| {
            let program = builder.cuda(name)?;
            progress.done(name.0);
            Ok((name, program))
        });
        let limits: BTreeMap<_, Program> = limits.into_iter().collect::<Result<_>>()?;
        // One kernel's builds follow each other, so that their link times meet the same load.
        let by_kernel = in_parallel(&kernels, jobs, |kernel| {
            let mut programs = BTreeMap::new();
            for &build in builds {
                let language = Language::of(kernel.source.as_ref()).context("unknown language")?;
                let program = match build {
                    Build::Pass if kernel.group == Group::Rust => None,
                    Build::Plain if !kernel.has_plain_build => None,
                    Build::Plain if kernel.runs_in_session() => Some(Ok(Program {
                        file: String::new(),
                        linked: None,
                    })),
                    Build::Cuda => kernel
                        .get_cuda()
                        .and_then(|it| limits.get(&it))
                        .cloned()
                        .map(Ok),
                    _ => Some(refusal(builder.openmp(kernel, language, build))?),
                };
                programs.extend(program.map(|program| (build, program)));
            }
            progress.done(kernel.name);
            Ok((kernel.name.to_owned(), programs))
        });
        Ok(Self {
            arch,
            opt_level: opt_level.to_owned(),
            by_kernel: by_kernel.into_iter().collect::<Result<_>>()?,
        })
    }
}

/// Separates a compiler's refusal, which is a result, from a fault of the set-up.
pub(crate) fn refusal<T>(built: Result<T>) -> Result<Result<T, Outcome>> {
    let error: BuildError = match built {
        Ok(value) => return Ok(Ok(value)),
        Err(error) => error.downcast()?,
    };
    Ok(Err(Outcome {
        verdict: match error.while_linking {
            true => Verdict::LinkError,
            false => Verdict::CompilerError,
        },
        detail: error.diagnostics,
    }))
}

struct Builder<'a> {
    /// What links the Rust kernels.
    rust_flags: Vec<OsString>,
    toolchain: &'a Toolchain,
    arch: Arch,
    opt_level: &'a str,
    sources: &'a Path,
    folder: &'a Path,
}

impl Builder<'_> {
    fn prepare(&self) -> Result<()> {
        SOURCES.extract(self.sources)?;
        let mut clang = Command::new(self.toolchain.compiler("clang")?);
        clang.args(["-O2", "-c", "driver.c"]);
        stdout_of(clang.current_dir(self.sources)).map(drop)
    }

    fn openmp(&self, kernel: &Kernel, language: Language, build: Build) -> Result<Program> {
        let mut options = BuildOptions {
            runtime: match build {
                Build::Llvm => Runtime::Llvm,
                _ => Runtime::Devicertl,
            },
            pass: build == Build::Pass,
            opt_level: Some(self.opt_level.to_owned()),
            flags: kernel.flags.iter().map(Into::into).collect(),
            ..BuildOptions::new(self.arch)
        };
        if kernel.group == Group::Rust && build != Build::Llvm {
            options
                .flags
                .extend(["-DRUST".into(), "-Qunused-arguments".into()]);
            options.flags.extend(self.rust_flags.iter().cloned());
        }
        let file = format!("{}.{}", kernel.name.replace('/', "-"), build.name());
        let (object, executable) = (self.source(&format!("{file}.o")), self.folder.join(&file));
        let compile: [OsString; 6] = [
            "-c".into(),
            self.source(kernel.source),
            "-I".into(),
            self.sources.into(),
            "-o".into(),
            object.clone(),
        ];
        self.toolchain.compile(language, &options, &compile)?;
        let link: [OsString; 5] = [
            object,
            self.source("driver.o"),
            "-lm".into(),
            "-o".into(),
            executable.clone().into(),
        ];
        let started = Instant::now();
        self.toolchain.compile(language, &options, &link)?;
        let link_seconds = started.elapsed().as_secs_f64();
        let kernels = footprints(self.toolchain, &executable, self.arch)?;
        let footprint = kernels.into_values().reduce(|a, b| Footprint {
            registers: a.registers.max(b.registers),
            barriers: a.barriers.max(b.barriers),
            shared_memory: a.shared_memory.max(b.shared_memory),
            stack: a.stack.max(b.stack),
            calls: a.calls.max(b.calls),
        });
        let linked = Some(Linked {
            footprint: footprint.with_context(|| format!("{file} has no kernel"))?,
            link_seconds,
        });
        Ok(Program { file, linked })
    }

    fn cuda(&self, (source, definition): (&str, Option<&str>)) -> Result<Program> {
        let file = format!(
            "{}{}.CUDA",
            source.replace('/', "-"),
            definition.unwrap_or_default()
        );
        let mut nvcc = Command::new(self.toolchain.cuda_program("nvcc")?);
        nvcc.args(["-O2", "-I.", "--extended-lambda", "-arch", self.arch.name()]);
        nvcc.args(definition);
        nvcc.args(["-x", "cu", source, "-Xlinker", "driver.o", "-o", &file]);
        stdout_of(nvcc.current_dir(self.sources))
            .context("cannot build the CUDA limits; scripts/setup installs what nvcc needs")?;
        // nvcc passes its arguments through a shell, so it is never given the user's path.
        fs::copy(self.source(&file), self.folder.join(&file))?;
        Ok(Program { file, linked: None })
    }

    fn source(&self, name: &str) -> OsString {
        self.sources.join(name).into()
    }
}
