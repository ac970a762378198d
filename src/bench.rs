//! `devicertl bench`

use std::{num::NonZero, path::PathBuf, process::ExitCode, time::Duration};

use anyhow::{Result, ensure};
use bench_harness::{
    Build, EMULATED_TEAMS, Limits, Programs, Report, Selection, chart,
    expected::Expected,
    json, measure,
    page::{self, save},
    tables,
};
use clap::Args;
use host_harness::{Arch, Device, Placement, Toolchain};

use crate::options::OPT_LEVELS;

#[derive(Args)]
pub struct Bench {
    /// Keep the rows whose name, such as reduction/sum:large, holds one of these
    #[arg(value_name = "FILTER")]
    filters: Vec<String>,
    /// Architectures, such as sm_90,gfx90a [default: the GPU's, else sm_90]
    #[arg(long, value_delimiter = ',')]
    arch: Vec<Arch>,
    /// The optimisation level
    #[arg(short = 'O', value_name = "LEVEL", value_parser = OPT_LEVELS, default_value = "2")]
    opt_level: String,
    /// Use the emulator even if there is a GPU
    #[arg(long)]
    emulate: bool,
    /// Fail unless there is a GPU
    #[arg(long, conflicts_with_all = ["emulate", "against", "record"])]
    gpu: bool,
    /// Run at this size, in place of the small and the large one
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=1 << 28))]
    size: Option<u32>,
    /// On the emulator, the most teams for a large row that does not ask for a number
    #[arg(long, value_name = "N", default_value_t = EMULATED_TEAMS, value_parser = clap::value_parser!(u64).range(1..1 << 31))]
    teams: u64,
    /// Write every figure to this file
    #[arg(long, value_name = "FILE")]
    json: Option<PathBuf>,
    /// Write the chart to this file
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
    /// Replace the tables in this Markdown page, and the chart beside it
    #[arg(long, value_name = "FILE", conflicts_with = "against")]
    page: Option<PathBuf>,
    /// Emulate, and write our runtime's counts and footprints to this file
    #[arg(long, value_name = "FILE", conflicts_with_all = ["filters", "size"])]
    record: Option<PathBuf>,
    /// Emulate our runtime alone, and fail if a figure is worse than in this record
    #[arg(long, value_name = "FILE")]
    against: Option<PathBuf>,
    /// Keep the executables in this folder
    #[arg(long, value_name = "FOLDER")]
    keep: Option<PathBuf>,
    /// The time limit of each run
    #[arg(long, value_name = "SECONDS", default_value = "120")]
    timeout: NonZero<u32>,
    /// How many programs to build or emulate at once [default: one for each core]
    #[arg(short, long, value_name = "N")]
    jobs: Option<NonZero<usize>>,
}

impl Bench {
    pub fn execute(self) -> Result<ExitCode> {
        let selection = Selection {
            filters: self.filters.clone(),
            size: self.size.and_then(NonZero::new),
        };
        selection.check()?;
        // A bad path is refused now, not after minutes of work.
        let record = self.against.as_deref().map(Expected::read).transpose()?;
        self.page.as_deref().map(page::read).transpose()?;
        for path in [&self.json, &self.svg, &self.record].into_iter().flatten() {
            let in_folder = std::path::absolute(path)?
                .parent()
                .is_some_and(|it| it.is_dir());
            let name = path.display();
            ensure!(in_folder && !path.is_dir(), "cannot write {name}");
        }
        let mut reports = Vec::new();
        for (arch, device) in self.devices()? {
            let report = self.report(&selection, arch, &device)?;
            println!("{}", tables(&report));
            reports.push(report);
        }
        if let Some(path) = &self.json {
            save(path, &json(&reports))?;
        }
        if let Some(path) = &self.svg {
            save(path, &chart(&reports))?;
        }
        if let Some(path) = &self.page {
            page::rewrite(path, &reports)?;
        }
        reports.iter().try_for_each(Report::check)?;
        if let Some(record) = record {
            record.check_regressions(&Expected::from_reports(&reports))?;
        }
        if let Some(path) = &self.record {
            Expected::from_reports(&reports).write(path)?;
        }
        Ok(ExitCode::SUCCESS)
    }

    fn devices(&self) -> Result<Vec<(Arch, Device)>> {
        let placement = if self.gpu {
            Placement::Gpu
        } else if self.emulate || self.record.is_some() || self.against.is_some() {
            Placement::Emulator
        } else {
            Placement::Any
        };
        if self.arch.is_empty() {
            let device = Device::choose(&[], placement)?;
            return Ok(vec![(device.arch(), device)]);
        }
        let choose = |&arch: &Arch| Ok((arch, Device::choose(&[arch], placement)?));
        self.arch.iter().map(choose).collect()
    }

    fn report(&self, selection: &Selection, arch: Arch, device: &Device) -> Result<Report> {
        eprintln!("devicertl: running on {device}");
        let builds: &[Build] = match device {
            _ if self.against.is_some() => &Build::OURS,
            Device::Emulator(_) => &Build::OPENMP,
            Device::Gpu(_) => &Build::ALL,
        };
        let scratch = tempfile::tempdir()?;
        let folder = self.keep.as_deref().unwrap_or(scratch.path());
        let folder = folder.join(arch.name());
        let (toolchain, target) = (Toolchain::locate()?, (arch, self.opt_level.as_str()));
        let programs = Programs::build(&toolchain, selection, builds, target, &folder, self.jobs)?;
        let limits = Limits {
            teams: self.teams,
            jobs: self.jobs,
            ..Limits::each(Duration::from_secs(self.timeout.get().into()))
        };
        measure((&programs, &folder), selection, device, &limits, |_| Ok(()))
    }
}
