//! `devicertl run`

use std::{
    ffi::OsString,
    fs::{self, File},
    os::{
        fd::AsRawFd,
        unix::{fs::MetadataExt, process::CommandExt},
    },
    path::{Path, PathBuf},
    process::{Command, ExitCode},
};

use anyhow::{Context, Result, bail, ensure};
use clap::Args;
use host_harness::{Arch, Device, Language, Runtime, Toolchain, architectures, images};

use crate::options::{Execution, OPT_LEVELS};

#[derive(Args)]
pub struct Run {
    /// A C, C++ or Fortran source, or an executable with device code
    pub file: PathBuf,
    /// sm_90, gfx90a, gfx1100, ... [default: the executable's or the GPU's, else sm_90]
    #[arg(long)]
    arch: Option<Arch>,
    /// The optimisation level [default: 2]
    #[arg(short = 'O', value_name = "LEVEL", value_parser = OPT_LEVELS)]
    opt_level: Option<String>,
    #[command(flatten)]
    execution: Execution,
    /// Emulate, with teams, warps and lanes in the order that this seed picks
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Emulate, and write each launch's counts to this file as JSON
    #[arg(long, value_name = "FILE", conflicts_with = "gpu")]
    stats: Option<PathBuf>,
    /// The program's own arguments. Put -- before them if the first is one of the options above
    #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
    args: Vec<OsString>,
}

/// An executable, and the device that it is to run on.
pub struct Program {
    pub path: PathBuf,
    pub device: Device,
    /// Keeps `path` valid for one that was built here.
    _file: Option<File>,
}

pub fn is_same_file(first: &Path, second: &Path) -> bool {
    let [first, second] =
        [first, second].map(|path| fs::metadata(path).ok().map(|it| (it.dev(), it.ino())));
    first.is_some() && first == second
}

impl Run {
    /// Replaces this process, so that signals and the exit status are the program's own.
    pub fn execute(self) -> Result<ExitCode> {
        let program = self.prepare_program()?;
        let error = self.create_command(&program)?.exec();
        Err(error).with_context(|| format!("cannot run {}", self.file.display()))
    }

    pub fn prepare_program(&self) -> Result<Program> {
        let name = self.file.display();
        fs::metadata(&self.file).with_context(|| format!("cannot read {name}"))?;
        ensure!(
            !self
                .stats
                .as_deref()
                .is_some_and(|it| is_same_file(it, &self.file)),
            "--stats would overwrite {name}"
        );
        if Language::of(&self.file).is_none() {
            return Ok(Program {
                path: self.file.clone(),
                device: self.device_for_executable()?,
                _file: None,
            });
        }
        let device = self.device(self.arch.as_slice())?;
        let file = self.build(self.arch.unwrap_or(device.arch()))?;
        let path = format!("/proc/{}/fd/{}", std::process::id(), file.as_raw_fd()).into();
        Ok(Program {
            path,
            device,
            _file: Some(file),
        })
    }

    pub fn create_command(&self, program: &Program) -> Result<Command> {
        let mut command = program.device.command(&program.path)?;
        eprintln!("devicertl: running on {}", program.device);
        command.arg0(&self.file).args(&self.args);
        Ok(command)
    }

    fn device(&self, archs: &[Arch]) -> Result<Device> {
        self.execution.device(archs, self.seed, self.stats.clone())
    }

    fn device_for_executable(&self) -> Result<Device> {
        let name = self.file.display();
        let held = architectures(&self.file)?;
        let Execution { linking, flags, .. } = &self.execution;
        let relinks = linking.runtime != Runtime::default() || linking.no_pass;
        ensure!(
            !relinks && flags.is_empty() && self.opt_level.is_none(),
            "{name} is already built, so -O, --flags, --runtime and --no-pass cannot apply"
        );
        match self.arch {
            None => self.device(&held),
            Some(arch) if held.contains(&arch) => self.device(&[arch]),
            Some(arch) => {
                let held: Vec<&str> = held.iter().map(|arch| arch.name()).collect();
                bail!("{name} has code for {}, not for {arch}", held.join(", "))
            }
        }
    }

    /// Returns the executable open and already deleted, so that no way of ending leaves it behind.
    fn build(&self, arch: Arch) -> Result<File> {
        let level = self.opt_level.as_deref().unwrap_or("2");
        let options = self.execution.build_options(arch, level)?;
        let scratch = tempfile::tempdir()?;
        let executable = scratch.path().join("program");
        let warnings = Toolchain::locate()?.build(&self.file, &options, &executable)?;
        eprint!("{warnings}");
        ensure!(
            !images(&executable)?.is_empty(),
            "{} has no device code: it has no target region",
            self.file.display()
        );
        Ok(File::open(executable)?)
    }
}
