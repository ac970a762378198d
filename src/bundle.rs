//! `devicertl bundle`, and the command that a bundle's `run` script calls.

use std::{env, num::NonZero, path::PathBuf, process::ExitCode, time::Duration};

use anyhow::Result;
use bench_harness::{Selection, bundle};
use clap::Args;
use host_harness::{Arch, Toolchain};

#[derive(Args)]
pub struct Bundle {
    /// The archive to write
    #[arg(value_name = "OUT.tar.xz")]
    archive: PathBuf,
    /// Keep the tests and rows whose name, such as tests/x.c-O2 or apps/cg:large, holds one of these
    #[arg(value_name = "FILTER")]
    filters: Vec<String>,
    /// The architecture of the GPU that will run it
    #[arg(long, default_value = "sm_90")]
    arch: Arch,
    /// How many programs to build at once [default: one for each core]
    #[arg(short, long, value_name = "N")]
    jobs: Option<NonZero<usize>>,
}

impl Bundle {
    pub fn execute(self) -> Result<ExitCode> {
        let selection = Selection {
            filters: self.filters,
            size: None,
        };
        let (toolchain, runner) = (Toolchain::locate()?, env::current_exe()?);
        let (arch, archive) = (self.arch, &self.archive);
        let size = bundle::pack(&toolchain, arch, &selection, &runner, archive, self.jobs)?;
        let (name, size) = (archive.display(), size as f64 / f64::from(1 << 20));
        println!(
            "Wrote {name} ({size:.1} MiB) for {arch}. Unpack it and run devicertl-bundle/run."
        );
        Ok(ExitCode::SUCCESS)
    }
}

#[derive(Args)]
pub struct RunBundle {
    /// Keep the tests and rows whose name, such as tests/x.c-O2 or apps/cg:large, holds one of these
    #[arg(value_name = "FILTER")]
    filters: Vec<String>,
    #[arg(long, hide = true)]
    directory: PathBuf,
    /// Where to write the results
    #[arg(long, value_name = "FOLDER", default_value = "results")]
    results: PathBuf,
    /// Use the emulator, which needs LLVM's shared library, in place of a GPU
    #[arg(long)]
    emulate: bool,
    /// The time limit of each program
    #[arg(long, value_name = "SECONDS", default_value = "20")]
    timeout: NonZero<u32>,
    /// The time limit of the whole run
    #[arg(long, value_name = "SECONDS", default_value = "460")]
    total: NonZero<u32>,
}

impl RunBundle {
    pub fn execute(self) -> Result<ExitCode> {
        bundle::run(&bundle::Run {
            directory: self.directory,
            results: self.results,
            filters: self.filters,
            emulate: self.emulate,
            step: Duration::from_secs(self.timeout.get().into()),
            total: Duration::from_secs(self.total.get().into()),
        })?;
        Ok(ExitCode::SUCCESS)
    }
}
