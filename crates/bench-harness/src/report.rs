//! What was measured, and the ratios and means that follow from it.

use std::collections::BTreeMap;

use anyhow::{Result, ensure};
use host_harness::{Arch, Counts, check::Outcome};
use serde::Serialize;
use serde_json::json;

use crate::{
    Build,
    catalog::{CATEGORIES, Case, Group, PARTS},
    counts::RegionCounts,
    programs::Linked,
    sweep::GridTime,
    times::Times,
};

#[derive(Clone, Debug, Serialize)]
pub struct Report {
    pub(crate) arch: Arch,
    pub(crate) device: String,
    pub(crate) opt_level: String,
    /// The limit on teams if the rows hold the emulator's counts; `None` if they hold times.
    pub(crate) emulated_teams: Option<u64>,
    pub(crate) rows: Vec<Row>,
    /// The rows that the deadline left out.
    pub(crate) not_run: Vec<String>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Row {
    pub name: String,
    #[serde(flatten)]
    pub case: Case,
    pub size: u64,
    #[serde(rename = "builds")]
    pub cells: BTreeMap<Build, Cell>,
    /// The pass build on other grids.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub sweep: Vec<GridTime>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Cell {
    #[serde(flatten)]
    pub linked: Option<Linked>,
    #[serde(flatten)]
    pub cost: Cost,
}

#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Cost {
    Counts(RegionCounts),
    Times(Times),
    Failed(Outcome),
}

impl Cell {
    /// The figure that rows are compared by: warp instructions, or the median time.
    pub fn headline(&self) -> Option<f64> {
        match self.cost {
            Cost::Counts(counts) => Some(counts.kernels.warp_instructions as f64),
            Cost::Times(times) => Some(times.median_seconds),
            Cost::Failed(_) => None,
        }
    }

    pub fn counts(&self) -> Option<Counts> {
        Some(self.get_region_counts()?.kernels)
    }

    pub fn get_region_counts(&self) -> Option<RegionCounts> {
        match self.cost {
            Cost::Counts(counts) => Some(counts),
            _ => None,
        }
    }

    pub fn get_times(&self) -> Option<Times> {
        match self.cost {
            Cost::Times(times) => Some(times),
            _ => None,
        }
    }
}

impl Row {
    /// The pass leaves Rust kernels alone, so there the plain build stands for both.
    pub fn cell(&self, build: Build) -> Option<&Cell> {
        let plain = || {
            self.cells
                .get(&Build::Plain)
                .filter(|_| build == Build::Pass)
        };
        self.cells.get(&build).or_else(plain)
    }

    pub fn headline(&self, build: Build) -> Option<f64> {
        self.cell(build)?.headline()
    }

    /// LLVM's cost over that of `build`, if both gave the right answer.
    pub fn gain(&self, build: Build) -> Option<f64> {
        Some(self.headline(Build::Llvm)? / self.headline(build)?)
    }
}

/// The geometric mean of the gains of some rows.
#[derive(Clone, Debug, Serialize)]
pub struct Mean {
    pub title: &'static str,
    #[serde(skip)]
    pub groups: Vec<Group>,
    pub gain: BTreeMap<Build, f64>,
    pub rows: usize,
    /// How many of the rows have a gain for both of our builds.
    pub rows_compared: usize,
}

pub fn geometric_mean(values: impl IntoIterator<Item = f64>) -> Option<f64> {
    let logs: Vec<f64> = values.into_iter().map(f64::ln).collect();
    (!logs.is_empty()).then(|| (logs.iter().sum::<f64>() / logs.len() as f64).exp())
}

impl Report {
    pub(crate) fn rows_of(&self, groups: &[Group]) -> impl Iterator<Item = &Row> {
        let rows = self.rows.iter();
        rows.filter(|row| groups.contains(&row.case.kernel.group))
    }

    /// One row for each kernel, for the figures that do not depend on the size.
    pub(crate) fn kernels(&self) -> impl Iterator<Item = &Row> {
        let same = |a: &Row, b: &Row| a.case.kernel.name == b.case.kernel.name;
        self.rows.chunk_by(same).map(|rows| &rows[0])
    }

    /// Each measured category and its parts, then the overall mean of the categories.
    pub(crate) fn means(&self) -> Vec<Mean> {
        let mean = |title: &'static str, categories: &[&[Group]]| {
            let groups = categories.concat();
            let gain = |build: Build| {
                let of_category = |groups: &&[Group]| {
                    geometric_mean(self.rows_of(groups).filter_map(|row| row.gain(build)))
                };
                geometric_mean(categories.iter().filter_map(of_category)).map(|it| (build, it))
            };
            let compared = |row: &&Row| Build::OURS.iter().all(|&it| row.gain(it).is_some());
            Mean {
                title,
                gain: Build::OURS.into_iter().filter_map(gain).collect(),
                rows: self.rows_of(&groups).count(),
                rows_compared: self.rows_of(&groups).filter(compared).count(),
                groups,
            }
        };
        let mut means = Vec::new();
        for (title, groups) in CATEGORIES {
            means.push(mean(title, &[groups]));
            let parts = PARTS.iter().filter(|(_, part)| groups.contains(part));
            means.extend(parts.map(|&(title, part)| mean(title, &[&[part]])));
        }
        means.push(mean("Overall", &CATEGORIES.map(|(_, groups)| groups)));
        means.retain(|mean| mean.rows > 0);
        means
    }

    /// The row's twin, at the same size.
    pub(crate) fn twin_of(&self, row: &Row) -> Option<&Row> {
        let twin = row.case.kernel.twin?;
        let mut rows = self.rows.iter();
        rows.find(|it| it.case.kernel.name == twin && it.case.scale == row.case.scale)
    }

    pub(crate) fn failures(&self) -> impl Iterator<Item = (&Row, Build, &Outcome)> {
        self.rows.iter().flat_map(|row| {
            let cells = row.cells.iter();
            cells.filter_map(move |(&build, cell)| match &cell.cost {
                Cost::Failed(outcome) => Some((row, build, outcome)),
                _ => None,
            })
        })
    }

    /// Fails unless every row ran and our runtime gave the right answer in each.
    pub fn check(&self) -> Result<()> {
        let (arch, not_run) = (self.arch, self.not_run.len());
        let ours = self.failures().filter(|it| Build::OURS.contains(&it.1));
        let failed = ours.count();
        ensure!(failed == 0, "{failed} of our builds failed on {arch}");
        ensure!(not_run == 0, "time ran out before {not_run} of the rows");
        Ok(())
    }
}

pub fn json(reports: &[Report]) -> String {
    let with_ratios = |report: &Report| {
        let mut value = json!(report);
        value["means"] = json!(report.means());
        for (index, row) in report.rows.iter().enumerate() {
            let gains = Build::OURS.map(|build| (build, row.gain(build)));
            value["rows"][index]["gain"] = json!(BTreeMap::from(gains));
        }
        value
    };
    let reports: Vec<_> = reports.iter().map(with_ratios).collect();
    format!("{:#}\n", json!({ "reports": reports }))
}

#[cfg(test)]
pub(crate) mod tests {
    use host_harness::check::Verdict;

    use super::*;
    use crate::Selection;

    /// A report of the named rows, with LLVM's and the plain build's warp instructions. A count of
    /// 0 stands for a wrong answer.
    pub(crate) fn counted(rows: &[(&str, u64, u64)]) -> Report {
        let cell = |warp_instructions| Cell {
            linked: Some(Linked {
                footprint: Default::default(),
                link_seconds: 1.0,
            }),
            cost: match warp_instructions {
                0 => Cost::Failed(Outcome {
                    verdict: Verdict::Wrong,
                    detail: "wrong answer: value 3".into(),
                }),
                _ => Cost::Counts(RegionCounts {
                    kernels: Counts {
                        warp_instructions,
                        ..Counts::default()
                    },
                    ..RegionCounts::default()
                }),
            },
        };
        let cases = Selection::default().cases();
        let row = |&(name, llvm, plain): &(&str, u64, u64)| Row {
            name: name.into(),
            case: *cases.iter().find(|case| case.name() == name).unwrap(),
            size: 1,
            cells: [(Build::Llvm, cell(llvm)), (Build::Plain, cell(plain))].into(),
            sweep: Vec::new(),
        };
        Report {
            arch: Arch::SM_90,
            device: "the emulator (sm_90)".into(),
            opt_level: "2".into(),
            emulated_teams: Some(50),
            rows: rows.iter().map(row).collect(),
            not_run: Vec::new(),
        }
    }

    #[test]
    fn the_overall_mean_weighs_categories_equally_and_skips_wrong_rows() {
        let report = counted(&[
            ("floor/empty:small", 1000, 1),
            ("static/combined:small", 10, 20),
            ("static/combined:large", 20, 10),
            ("static/chunked:small", 0, 1),
            ("twin/copy:large", 1000, 1),
            ("many_teams/combined:small", 80, 10),
            ("per_row/matvec:small", 20, 10),
        ]);
        let describe = |mean: &Mean| {
            let (title, gain) = (mean.title, mean.gain[&Build::Pass]);
            format!("{title} {gain:.3} {}/{}", mean.rows_compared, mean.rows)
        };
        let means: Vec<String> = report.means().iter().map(describe).collect();
        let expected = [
            "Static loops 1.000 2/3",
            "Other reductions 4.000 2/2",
            "- with many teams 8.000 1/1",
            "- one for each row 2.000 1/1",
            "Overall 2.000 4/5",
        ];
        assert_eq!(means, expected);
        assert!(report.check().is_ok());
        assert!(counted(&[("static/chunked:small", 1, 0)]).check().is_err());
    }
}
