//! Options that several subcommands share.

use std::{ffi::OsString, num::NonZero, path::PathBuf};

use anyhow::{Context, Result};
use clap::Args;
use host_harness::{Arch, BuildOptions, Device, Placement, Runtime};

pub const OPT_LEVELS: [&str; 6] = ["0", "1", "2", "3", "s", "z"];

/// What to link.
#[derive(Args)]
pub struct Linking {
    /// The device runtime: devicertl, or llvm for comparison
    #[arg(long, default_value = "devicertl")]
    pub runtime: Runtime,
    /// Link the runtime plainly, without its compiler pass
    #[arg(long)]
    pub no_pass: bool,
}

impl Linking {
    pub fn options(&self, archs: Vec<Arch>) -> BuildOptions {
        BuildOptions {
            archs,
            runtime: self.runtime,
            pass: !self.no_pass,
            line_tables: false,
            opt_level: None,
            flags: Vec::new(),
        }
    }
}

/// How to build a source and where to run it.
#[derive(Args)]
pub struct Execution {
    #[command(flatten)]
    pub linking: Linking,
    /// More compiler flags, split as a shell would
    #[arg(long, allow_hyphen_values = true)]
    pub flags: Vec<String>,
    /// Use the emulator even if there is a GPU
    #[arg(long)]
    emulate: bool,
    /// Fail unless there is a GPU
    #[arg(long, conflicts_with_all = ["emulate", "sanitize", "seed", "devices"])]
    gpu: bool,
    /// Emulate, and report races, bad accesses and divergent barriers with their source lines
    #[arg(long)]
    sanitize: bool,
    /// Emulate this many devices
    #[arg(long, value_name = "N")]
    devices: Option<NonZero<u32>>,
}

impl Execution {
    pub fn build_options(&self, arch: Arch, opt_level: &str) -> Result<BuildOptions> {
        let mut options = self.linking.options(vec![arch]);
        options.line_tables = self.sanitize;
        options.opt_level = Some(opt_level.to_owned());
        for flags in &self.flags {
            let words = shlex::split(flags)
                .with_context(|| format!("unclosed quote in --flags `{flags}`"))?;
            options.flags.extend(words.into_iter().map(OsString::from));
        }
        Ok(options)
    }

    /// The device for code of one of the `archs`. Any of the emulator's settings selects it.
    pub fn device(
        &self,
        archs: &[Arch],
        seed: Option<u64>,
        stats: Option<PathBuf>,
    ) -> Result<Device> {
        let has_settings = self.devices.is_some() || seed.is_some() || stats.is_some();
        let placement = if self.gpu {
            Placement::Gpu
        } else if self.emulate || self.sanitize || has_settings {
            Placement::Emulator
        } else {
            Placement::Any
        };
        let mut device = Device::choose(archs, placement)?;
        if let Device::Emulator(emulator) = &mut device {
            emulator.devices = self.devices.unwrap_or(emulator.devices);
            emulator.sanitize = self.sanitize;
            emulator.seed = seed;
            emulator.stats = stats;
        }
        Ok(device)
    }
}
