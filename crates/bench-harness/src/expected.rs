//! A record of our runtime's counts and footprints, with which later runs are compared.

use std::{collections::BTreeMap, fs::File, path::Path};

use anyhow::{Context, Result, anyhow, ensure};
use csv::{ReaderBuilder, StringRecord, Writer};
use host_harness::StackSize;

use crate::{Build, Report};

/// Each numeric column's name, and the percentage by which it may exceed the record.
const COUNT_COLUMNS: [(&str, u64); 7] = [
    ("warp_instructions", 1),
    ("barriers", 1),
    ("atomics", 1),
    ("global_transactions", 1),
    ("heap_calls", 0),
    ("registers", 0),
    ("shared_memory", 0),
];

/// These follow the stack's column, and may not rise. A version 1 record lacks them.
const CALL_COLUMNS: [&str; 3] = ["copies", "allocations", "waits"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Metrics {
    /// Only a small row has them.
    calls: [Option<u64>; CALL_COLUMNS.len()],
    counts: [u64; COUNT_COLUMNS.len()],
    stack: StackSize,
}

/// The metrics of each architecture, optimisation level, row and build.
#[derive(Debug, PartialEq, Eq)]
pub struct Expected(BTreeMap<String, Metrics>);

impl Expected {
    pub fn from_reports(reports: &[Report]) -> Self {
        let mut rows = BTreeMap::new();
        for report in reports {
            for (row, build) in report.rows.iter().flat_map(|r| Build::OURS.map(|b| (r, b))) {
                let cell = row.cells.get(&build);
                let Some((counts, linked)) = cell.and_then(|it| it.counts().zip(it.linked)) else {
                    continue;
                };
                let (arch, level) = (report.arch, &report.opt_level);
                let calls = cell.and_then(|it| it.get_region_counts()?.driver_calls);
                let metrics = Metrics {
                    calls: calls.map_or([None; _], |it| {
                        [it.copies, it.allocations, it.waits].map(Some)
                    }),
                    counts: [
                        counts.warp_instructions,
                        counts.barriers,
                        counts.atomics,
                        counts.global_transactions,
                        counts.heap_calls,
                        linked.footprint.registers,
                        linked.footprint.shared_memory,
                    ],
                    stack: linked.footprint.stack,
                };
                let name = format!("{arch} -O{level} {} {}", row.name, build.name());
                rows.insert(name, metrics);
            }
        }
        Self(rows)
    }

    pub fn read(path: &Path) -> Result<Self> {
        let name = path.display();
        let file = File::open(path).with_context(|| format!("cannot read {name}"))?;
        // Columns go by position, so the header may have any length.
        let records = ReaderBuilder::new()
            .flexible(true)
            .from_reader(file)
            .into_records();
        let rows = records.map(|record| parse_row(&record?));
        let rows = rows.collect::<Result<_>>();
        Ok(Self(rows.with_context(|| {
            format!("{name} is not a record of counts")
        })?))
    }

    pub fn write(&self, path: &Path) -> Result<()> {
        let write_rows = || {
            let mut writer = Writer::from_path(path)?;
            let count_names = COUNT_COLUMNS.map(|(name, _)| name);
            let has_calls = self.0.values().any(|it| it.calls[0].is_some());
            let call_count = if has_calls { CALL_COLUMNS.len() } else { 0 };
            writer.serialize(("row", count_names, "stack", &CALL_COLUMNS[..call_count]))?;
            for (
                name,
                Metrics {
                    calls,
                    counts,
                    stack,
                },
            ) in &self.0
            {
                writer.serialize((name, counts, stack.to_string(), &calls[..call_count]))?;
            }
            anyhow::Ok(writer.flush()?)
        };
        write_rows().with_context(|| format!("cannot write {}", path.display()))
    }

    /// Fails, naming each, if a metric of `actual` regressed or a row of it is not recorded.
    pub fn check_regressions(&self, actual: &Self) -> Result<()> {
        let mut regressions = Vec::new();
        for (name, actual) in &actual.0 {
            let Some(expected) = self.0.get(name) else {
                regressions.push(format!("{name} is not recorded"));
                continue;
            };
            let pairs = expected.counts.into_iter().zip(actual.counts);
            for ((column, tolerance), (old, new)) in COUNT_COLUMNS.into_iter().zip(pairs) {
                if new.saturating_sub(old) > old.saturating_mul(tolerance) / 100 {
                    regressions.push(format!("{name}: {column} rose from {old} to {new}"));
                }
            }
            for (index, column) in CALL_COLUMNS.into_iter().enumerate() {
                if let Some((old, new)) = expected.calls[index].zip(actual.calls[index])
                    && new > old
                {
                    regressions.push(format!("{name}: {column} rose from {old} to {new}"));
                }
            }
            let (old, new) = (expected.stack, actual.stack);
            if new > old {
                regressions.push(format!("{name}: stack rose from {old} to {new}"));
            }
        }
        ensure!(
            regressions.is_empty(),
            "metrics regressed against the record; to accept them, rerun with --record:\n  {}",
            regressions.join("\n  ")
        );
        Ok(())
    }
}

fn parse_row(record: &StringRecord) -> Result<(String, Metrics)> {
    let parse = || {
        let (name, counts, stack): (_, _, &str) = record.deserialize(None).ok()?;
        let calls = match record.len() - (COUNT_COLUMNS.len() + 2) {
            0 => [None; _],
            _ => StringRecord::from_iter(record.iter().skip(COUNT_COLUMNS.len() + 2))
                .deserialize::<Vec<_>>(None)
                .ok()?
                .try_into()
                .ok()?,
        };
        Some((
            name,
            Metrics {
                calls,
                counts,
                stack: stack.parse().ok()?,
            },
        ))
    };
    parse().ok_or_else(|| anyhow!("invalid row `{}`", Vec::from_iter(record).join(",")))
}

#[cfg(test)]
mod tests {
    use std::fs;

    use tempfile::NamedTempFile;

    use super::*;
    use crate::report::tests::counted;

    fn create_record(row_name: &str, warp_instructions: u64) -> Expected {
        Expected::from_reports(&[counted(&[(row_name, 1, warp_instructions)])])
    }

    fn write_and_read(record: &Expected) -> Expected {
        let file = NamedTempFile::new().unwrap();
        record.write(file.path()).unwrap();
        Expected::read(file.path()).unwrap()
    }

    #[test]
    fn only_a_regressed_or_unrecorded_metric_fails() {
        let row = "apps/cg:small";
        let record = write_and_read(&create_record(row, 1000));
        assert!(record.check_regressions(&create_record(row, 500)).is_ok());
        assert!(record.check_regressions(&create_record(row, 1010)).is_ok());
        let get_error = |actual| record.check_regressions(&actual).unwrap_err().to_string();
        assert!(get_error(create_record(row, 1011)).contains("rose from 1000 to 1011"));
        assert!(get_error(create_record("apps/cg:large", 1)).contains("not recorded"));
        let mut wider = create_record(row, 1000);
        wider.0.values_mut().for_each(|it| it.counts[5] += 1);
        assert!(get_error(wider).contains("registers rose"));
    }

    #[test]
    fn a_further_driver_call_is_a_regression_where_calls_are_recorded() {
        let [unknown, one, two] = [None, Some(1), Some(2)].map(|count| {
            let mut record = create_record("apps/cg:small", 1);
            record.0.values_mut().for_each(|it| it.calls = [count; _]);
            write_and_read(&record)
        });
        assert!(
            one.check_regressions(&two)
                .unwrap_err()
                .to_string()
                .contains("waits rose from 1 to 2")
        );
        assert!(two.check_regressions(&one).is_ok() && unknown.check_regressions(&two).is_ok());
    }

    #[test]
    fn an_unbounded_stack_is_a_regression_from_any_bound() {
        let [bounded, unbounded] = [StackSize::Bounded(64), StackSize::Unbounded].map(|stack| {
            let mut record = create_record("apps/cg:small", 1);
            record.0.values_mut().for_each(|it| it.stack = stack);
            write_and_read(&record)
        });
        let error = bounded.check_regressions(&unbounded).unwrap_err();
        assert!(
            error
                .to_string()
                .contains("stack rose from 64 to unbounded")
        );
        assert!(unbounded.check_regressions(&unbounded).is_ok());
        assert!(unbounded.check_regressions(&bounded).is_ok());
    }

    #[test]
    fn a_version_1_record_is_read_and_written_unchanged() {
        let text = "\
row,warp_instructions,barriers,atomics,global_transactions,heap_calls,registers,shared_memory,stack
gfx90a -O2 apps/cg:large pass,587743,1050,350,1890463,0,18,2560,0
sm_90 -O2 sharing/nested:small plain,1,2,3,4,5,6,7,8
";
        let file = NamedTempFile::new().unwrap();
        fs::write(&file, text).unwrap();
        let record = Expected::read(file.path()).unwrap();
        let expected = Metrics {
            calls: [None; _],
            counts: [1, 2, 3, 4, 5, 6, 7],
            stack: StackSize::Bounded(8),
        };
        assert_eq!(record.0["sm_90 -O2 sharing/nested:small plain"], expected);
        record.write(file.path()).unwrap();
        assert_eq!(fs::read_to_string(&file).unwrap(), text);
    }
}
