//! Where a program's kernels run, and the environment that sends them there.

use std::{
    ffi::OsString,
    fmt, fs,
    num::NonZero,
    path::{self, Path, PathBuf},
    process::Command,
};

use anyhow::{Context, Result, bail};

use crate::{Arch, Gpu, Stats, prefix, process::search_first};

/// Settings of an emulated run.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Emulator {
    pub arch: Arch,
    /// How many devices the program sees.
    pub devices: NonZero<u32>,
    /// Varies the order in which teams, warps and lanes run.
    pub seed: Option<u64>,
    pub sanitize: bool,
    /// Where to write the [`Stats`].
    pub stats: Option<PathBuf>,
}

impl Emulator {
    pub fn new(arch: Arch) -> Self {
        Self {
            arch,
            devices: NonZero::<u32>::MIN,
            seed: None,
            sanitize: false,
            stats: None,
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Placement {
    /// A GPU if one fits, else the emulator.
    #[default]
    Any,
    Emulator,
    Gpu,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Device {
    Gpu(Gpu),
    Emulator(Emulator),
}

impl Device {
    /// A device for code of one of the `wanted` architectures. With none wanted, that is the first
    /// GPU or an emulated sm_90.
    pub fn choose(wanted: &[Arch], placement: Placement) -> Result<Self> {
        let fits = |gpu: &&Gpu| wanted.is_empty() || wanted.iter().any(|it| it.runs_on(gpu.arch));
        if placement != Placement::Emulator
            && let Some(gpu) = Gpu::all().iter().find(fits)
        {
            return Ok(Self::Gpu(gpu.clone()));
        }
        match (placement, wanted.first()) {
            (Placement::Gpu, None) => bail!("no GPU was found"),
            (Placement::Gpu, Some(arch)) => bail!("no GPU that runs {arch} code was found"),
            (_, arch) => Ok(Self::Emulator(Emulator::new(*arch.unwrap_or(&Arch::SM_90)))),
        }
    }

    pub fn arch(&self) -> Arch {
        match self {
            Self::Gpu(gpu) => gpu.arch,
            Self::Emulator(emulator) => emulator.arch,
        }
    }

    /// A command that runs `executable` with its kernels on this device, and never on the host.
    pub fn command(&self, executable: &Path) -> Result<Command> {
        let mut command = Command::new(path::absolute(executable)?);
        command.env("OMP_TARGET_OFFLOAD", "MANDATORY");
        let drivers = match self {
            Self::Gpu(gpu) => gpu.library.as_deref().map(prefix::cuda_link).transpose()?,
            Self::Emulator(emulator) => {
                configure(&mut command, emulator)?;
                Some(prefix::emulator_drivers()?)
            }
        };
        if let Some(drivers) = drivers {
            search_first(&mut command, "LD_LIBRARY_PATH", drivers)?;
        }
        Ok(command)
    }
}

fn configure(command: &mut Command, emulator: &Emulator) -> Result<()> {
    let stats = emulator.stats.as_ref().map(path::absolute).transpose()?;
    if let Some(stats) = &stats {
        // Reports a bad path before the run, and leaves no stale counts if nothing is launched.
        fs::write(stats, serde_json::to_vec(&Stats::default())?)
            .with_context(|| format!("cannot write {}", stats.display()))?;
    }
    if emulator.sanitize {
        // libomptarget's pool of small blocks would hide a use after free.
        command.env("LIBOMPTARGET_MEMORY_MANAGER_THRESHOLD", "0");
    }
    let settings: [(&str, Option<OsString>); 5] = [
        ("DEVICERTL_ARCH", Some(emulator.arch.name().into())),
        (
            "DEVICERTL_DEVICES",
            Some(emulator.devices.to_string().into()),
        ),
        (
            "DEVICERTL_SEED",
            emulator.seed.map(|seed| seed.to_string().into()),
        ),
        ("DEVICERTL_SANITIZE", emulator.sanitize.then(|| "1".into())),
        ("DEVICERTL_STATS", stats.map(Into::into)),
    ];
    for (name, value) in settings {
        match value {
            Some(value) => command.env(name, value),
            None => command.env_remove(name),
        };
    }
    Ok(())
}

impl fmt::Display for Device {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Gpu(gpu) => write!(formatter, "the GPU {} ({})", gpu.name, gpu.arch),
            Self::Emulator(emulator) => {
                write!(formatter, "the emulator ({}", emulator.arch)?;
                if let Some(seed) = emulator.seed {
                    write!(formatter, ", seed {seed}")?;
                }
                formatter.write_str(if emulator.sanitize {
                    ", sanitized)"
                } else {
                    ")"
                })
            }
        }
    }
}
