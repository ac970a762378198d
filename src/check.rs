//! `devicertl check`

use std::{collections::BTreeMap, num::NonZero, path::PathBuf, process::ExitCode, time::Duration};

use anyhow::{Result, ensure};
use clap::Args;
use comfy_table::{ColumnConstraint, Table, Width, presets::NOTHING};
use host_harness::{
    Arch, BuildOptions, Device, Toolchain,
    check::{self, Outcome, Verdict},
    in_parallel,
};

use crate::options::{Execution, OPT_LEVELS};

/// How much of a failing program's output is shown.
const DETAIL_LINES: usize = 12;

#[derive(Args)]
pub struct Check {
    /// Sources, or folders of them. A program passes if it launches a kernel and exits with 0
    #[arg(required = true)]
    paths: Vec<PathBuf>,
    /// Architectures, such as sm_90,gfx90a,gfx1100 [default: the GPU's, else sm_90]
    #[arg(long, value_delimiter = ',')]
    arch: Vec<Arch>,
    /// Optimisation levels, such as -O0 -O2
    #[arg(short = 'O', value_name = "LEVEL", value_delimiter = ',', value_parser = OPT_LEVELS, default_value = "2")]
    opt_levels: Vec<String>,
    #[command(flatten)]
    execution: Execution,
    /// Emulate, once with each of these seeds, such as 1,2,3
    #[arg(long, value_name = "N", value_delimiter = ',')]
    seed: Vec<u64>,
    /// The time limit of each run
    #[arg(long, value_name = "SECONDS", default_value = "60")]
    timeout: NonZero<u32>,
    /// How many programs to work on at once [default: one for each core]
    #[arg(short, long, value_name = "N")]
    jobs: Option<NonZero<usize>>,
}

/// One way to build and run every program.
struct Column {
    title: String,
    options: BuildOptions,
    devices: Vec<Device>,
}

impl Check {
    pub fn execute(self) -> Result<ExitCode> {
        let toolchain = Toolchain::locate()?;
        let mut sources = Vec::new();
        for path in &self.paths {
            sources.extend(check::sources(path)?);
        }
        let columns = self.columns()?;
        let cells: Vec<(&PathBuf, &Column)> = sources
            .iter()
            .flat_map(|source| columns.iter().map(move |column| (source, column)))
            .collect();
        let limit = Duration::from_secs(self.timeout.get().into());
        let verdicts = in_parallel(&cells, self.jobs, |&(source, column)| {
            let Outcome { verdict, detail } =
                check::check(&toolchain, source, &column.options, &column.devices, limit)?;
            let mut report = format!("{verdict}: {} ({})", source.display(), column.title);
            for line in detail.lines().take(DETAIL_LINES) {
                report += &format!("\n    {line}");
            }
            eprintln!("{report}");
            Ok(verdict)
        });
        let verdicts: Vec<Verdict> = verdicts.into_iter().collect::<Result<_>>()?;
        print_table(&sources, &columns, &verdicts);
        let failed = verdicts.iter().filter(|&&it| it != Verdict::Pass).count();
        println!("{} passed, {failed} failed", verdicts.len() - failed);
        ensure!(failed == 0, "not every program passed");
        Ok(ExitCode::SUCCESS)
    }

    fn columns(&self) -> Result<Vec<Column>> {
        let mut columns = Vec::new();
        for arch in each_or_default(&self.arch) {
            let devices: Vec<Device> = each_or_default(&self.seed)
                .map(|seed| self.execution.device(arch.as_slice(), seed, None))
                .collect::<Result<_>>()?;
            eprintln!("devicertl: running on {}", devices[0]);
            let arch = arch.unwrap_or(devices[0].arch());
            for level in &self.opt_levels {
                columns.push(Column {
                    title: format!("{arch} -O{level}"),
                    options: self.execution.build_options(arch, level)?,
                    devices: devices.clone(),
                });
            }
        }
        Ok(columns)
    }
}

/// Each of the `values`, or one `None` if there are none.
fn each_or_default<T: Copy>(values: &[T]) -> impl Iterator<Item = Option<T>> {
    (0..values.len().max(1)).map(|index| values.get(index).copied())
}

fn print_table(sources: &[PathBuf], columns: &[Column], verdicts: &[Verdict]) {
    let mut table = Table::new();
    let mut add_row = |name: String, cells: Vec<String>| {
        table.add_row([name].into_iter().chain(cells));
    };
    add_row(
        String::new(),
        columns.iter().map(|it| it.title.clone()).collect(),
    );
    let mut totals: BTreeMap<Verdict, Vec<usize>> = BTreeMap::new();
    for (source, row) in sources.iter().zip(verdicts.chunks(columns.len())) {
        add_row(
            source.display().to_string(),
            row.iter().map(Verdict::to_string).collect(),
        );
        for (column, &verdict) in row.iter().enumerate() {
            totals.entry(verdict).or_insert_with(|| vec![0; row.len()])[column] += 1;
        }
    }
    for (verdict, counts) in totals {
        let counts = counts.iter().map(usize::to_string).collect();
        add_row(format!("total {verdict}"), counts);
    }
    // Wide enough for any verdict, so that the tables of different runs can be compared by line.
    for column in table.column_iter_mut() {
        let min_width = Width::Fixed(if column.index == 0 { 22 } else { 16 });
        column
            .set_padding((0, 2))
            .set_constraint(ColumnConstraint::LowerBoundary(min_width));
    }
    println!("{}", table.load_style(NOTHING).trim_fmt());
}
