//! A report as Markdown tables, aligned so that they read well in a terminal too.

use comfy_table::{CellAlignment, Table, presets::ASCII_MARKDOWN};
use host_harness::{Counts, DriverCalls};

use crate::{
    Build, Report,
    programs::Linked,
    report::{Cell, Cost, Row, geometric_mean},
    sweep::TEAM_COUNTS,
};

/// A figure of ours above this multiple of LLVM's is pointed out.
const TOLERANCE: f64 = 1.02;

pub fn tables(report: &Report) -> String {
    join_sections([
        format_heading(report),
        means(report),
        twins(report),
        rows(report),
        format_driver_calls(report),
        format_bandwidths(report),
        format_sweeps(report),
        footprints(report),
        list_losses(report),
        list_failures(report),
        list_not_run(report),
    ])
}

/// The sections of [`tables`] with the most useful last, for output whose start may be cut off.
pub(crate) fn format_summary_last(report: &Report) -> String {
    join_sections([
        footprints(report),
        list_not_run(report),
        list_losses(report),
        twins(report),
        format_sweeps(report),
        rows(report),
        list_failures(report),
        format_heading(report),
        means(report),
    ])
}

fn join_sections(sections: impl IntoIterator<Item = String>) -> String {
    let sections = sections.into_iter().filter(|text| !text.is_empty());
    Vec::from_iter(sections).join("\n")
}

fn format_heading(report: &Report) -> String {
    let (device, level) = (&report.device, &report.opt_level);
    let legend = match report.emulated_teams {
        Some(teams) => format!(
            "These are counts, not times. A large row has at most {teams} teams unless it asks for more.\n\
             A gain is LLVM's warp instructions over ours."
        ),
        None => "Times are medians in microseconds, with the distance between the quartiles.\n\
                 A gain is LLVM's time over ours."
            .into(),
    };
    format!(
        "### On {device}, at -O{level}\n\n{legend} Three figures in a cell are LLVM / plain / pass.\n"
    )
}

fn means(report: &Report) -> String {
    let lines = report.means().into_iter().map(|mean| {
        let mut line = vec![mean.title.to_owned()];
        line.extend(Build::OURS.map(|build| ratio(mean.gain.get(&build).copied())));
        line.push(format!("{} of {}", mean.rows_compared, mean.rows));
        line
    });
    let titles = "Geometric mean|Gain, plain|Gain, pass|Rows with a gain";
    layout(titles, lines.collect())
}

fn twins(report: &Report) -> String {
    let line = |row: &Row| {
        let twin = report.twin_of(row)?;
        let over = |build: Build| Some(row.headline(build)? / twin.headline(build)?);
        let mut line = vec![row.name.clone()];
        line.extend(Build::OPENMP.map(|build| ratio(over(build))));
        Some(line)
    };
    let titles = "Cost over the twin|LLVM|Plain|Pass";
    layout(titles, report.rows.iter().filter_map(line).collect())
}

fn rows(report: &Report) -> String {
    let emulated = report.emulated_teams.is_some();
    let line = |row: &Row| {
        let mut line = vec![row.name.clone(), row.size.to_string()];
        line.extend(Build::OPENMP.map(|build| cost(row.cell(build))));
        line.extend(Build::OURS.map(|build| ratio(row.gain(build))));
        if emulated {
            let counts: [fn(Counts) -> u64; 4] = [
                |counts| counts.barriers,
                |counts| counts.atomics,
                |counts| counts.global_transactions,
                |counts| counts.heap_calls,
            ];
            line.extend(counts.map(|of| triple(row, |cell| Some(brief(of(cell.counts()?))))));
        } else {
            let times = row.headline(Build::Cuda).zip(row.headline(Build::Pass));
            line.push(cost(row.cell(Build::Cuda)));
            line.push(ratio(times.map(|(cuda, ours)| cuda / ours)));
            let kernel_time = |build: Build| {
                Some(format_microseconds(
                    row.cell(build)?.get_times()?.kernel_seconds?,
                ))
            };
            line.push(
                Build::ALL
                    .map(|build| kernel_time(build).unwrap_or("-".into()))
                    .join(" / "),
            );
        }
        line
    };
    let rest = match emulated {
        true => "Barriers|Atomics|Global transactions|Heap calls",
        false => "CUDA|CUDA over pass|In kernels, with CUDA last",
    };
    let titles = format!("Row|Size|LLVM|Plain|Pass|Gain, plain|Gain, pass|{rest}");
    layout(&titles, report.rows.iter().map(line).collect())
}

fn format_bandwidths(report: &Report) -> String {
    let format_line = |row: &Row| {
        let get_rate = |build: Build| {
            Some(format!(
                "{:.2}",
                row.size as f64 / row.cell(build)?.get_times()?.median_seconds / 1e9
            ))
        };
        Some(vec![
            row.name.clone(),
            get_rate(Build::Llvm)?,
            get_rate(Build::Plain)?,
        ])
    };
    let uploads = report.rows.iter().filter(|it| it.case.kernel.is_upload());
    layout(
        "Gigabytes a second|C|Rust",
        uploads.filter_map(format_line).collect(),
    )
}

fn format_driver_calls(report: &Report) -> String {
    let figures: [fn(DriverCalls) -> u64; 3] = [|it| it.copies, |it| it.allocations, |it| it.waits];
    let format_line = |row: &Row| {
        let counts = row
            .cell(Build::Pass)?
            .get_region_counts()
            .filter(|it| it.driver_calls.is_some())?;
        let mut line = vec![row.case.kernel.name.to_owned(), counts.launches.to_string()];
        line.extend(figures.map(|get_figure| {
            triple(row, |cell| {
                Some(get_figure(cell.get_region_counts()?.driver_calls?).to_string())
            })
        }));
        Some(line)
    };
    let titles = "Driver calls|Launches|Copies|Allocations|Waits and event calls";
    layout(titles, report.rows.iter().filter_map(format_line).collect())
}

fn format_sweeps(report: &Report) -> String {
    let lines = report.rows.iter().flat_map(|row| {
        row.sweep.chunks(TEAM_COUNTS.len()).map(|grids| {
            let times = grids.iter().map(|grid| {
                grid.times
                    .map_or("-".into(), |it| format_microseconds(it.median_seconds))
            });
            [format!("{}, {} threads", row.name, grids[0].threads)]
                .into_iter()
                .chain(times)
                .collect()
        })
    });
    let titles = TEAM_COUNTS.map(|count| format!("|{count} teams")).concat();
    layout(&format!("Pass on other grids{titles}"), lines.collect())
}

fn format_microseconds(seconds: f64) -> String {
    format!("{:.1}", seconds * 1e6)
}

fn footprints(report: &Report) -> String {
    let figures: [fn(Linked) -> String; 4] = [
        |linked| linked.footprint.registers.to_string(),
        |linked| linked.footprint.shared_memory.to_string(),
        |linked| linked.footprint.stack.to_string(),
        |linked| format!("{:.2}", linked.link_seconds),
    ];
    let line = |row: &Row| {
        let mut line = vec![row.case.kernel.name.to_owned()];
        line.extend(figures.map(|of| triple(row, |cell| cell.linked.map(of))));
        line
    };
    let titles = "Kernel|Registers|Shared bytes|Stack bytes|Link seconds";
    let table = layout(titles, report.kernels().map(line).collect());
    let link_time = |build: Build| {
        let seconds = |row: &Row, build: Build| Some(row.cell(build)?.linked?.link_seconds);
        let over = |row: &Row| Some(seconds(row, build)? / seconds(row, Build::Llvm)?);
        geometric_mean(report.kernels().filter_map(over))
    };
    match Build::OURS.map(link_time) {
        [Some(plain), Some(pass)] => format!(
            "{table}\nLink time over LLVM's, geometric mean: {plain:.2}x plain, {pass:.2}x pass.\n"
        ),
        _ => table,
    }
}

fn list_losses(report: &Report) -> String {
    let loss = |name: &str, row: &Row, what: &str, of: fn(&Cell) -> Option<f64>| {
        let llvm = of(row.cell(Build::Llvm)?)?;
        let above = Build::OURS.into_iter().filter_map(|build| {
            let ours = of(row.cells.get(&build)?).filter(|&ours| ours > TOLERANCE * llvm)?;
            Some(format!("{:.2}x {}", ours / llvm, build.name()))
        });
        let above = Vec::from_iter(above).join(", ");
        (!above.is_empty()).then(|| format!("{name}, {what}: {above}"))
    };
    let headline = match report.emulated_teams {
        Some(_) => "warp instructions",
        None => "time",
    };
    let barriers = |cell: &Cell| Some(cell.counts()?.barriers as f64);
    let registers = |cell: &Cell| Some(cell.linked?.footprint.registers as f64);
    let mut lines = Vec::new();
    for row in &report.rows {
        lines.extend(loss(&row.name, row, headline, Cell::headline));
        lines.extend(loss(&row.name, row, "barriers", barriers));
    }
    for row in report.kernels() {
        lines.extend(loss(row.case.kernel.name, row, "registers", registers));
    }
    list("More than 2% above LLVM's:", lines)
}

fn list_failures(report: &Report) -> String {
    let lines = report.failures().map(|(row, build, outcome)| {
        let mut lines = outcome.detail.lines();
        let cause = lines.find(|line| !line.contains("warning"));
        let cause = cause.unwrap_or_default().replace('`', "'");
        format!("{}, {}: `{cause}`", row.name, build.name())
    });
    list("Failed:", lines.collect())
}

fn list_not_run(report: &Report) -> String {
    list("Not run, for lack of time:", report.not_run.clone())
}

fn cost(cell: Option<&Cell>) -> String {
    match cell.map(|cell| &cell.cost) {
        Some(Cost::Counts(counts)) => counts.kernels.warp_instructions.to_string(),
        Some(Cost::Times(times)) => {
            format!(
                "{} ({:.0}%)",
                format_microseconds(times.median_seconds),
                times.spread * 100.0
            )
        }
        Some(Cost::Failed(outcome)) => outcome.verdict.to_string(),
        None => "-".into(),
    }
}

fn triple(row: &Row, figure: impl Fn(&Cell) -> Option<String>) -> String {
    let of = |build: Build| row.cell(build).and_then(&figure).unwrap_or("-".into());
    Build::OPENMP.map(of).join(" / ")
}

fn ratio(value: Option<f64>) -> String {
    value.map_or("-".into(), |value| format!("{value:.2}x"))
}

fn brief(count: u64) -> String {
    match count {
        ..10_000 => count.to_string(),
        10_000..10_000_000 => format!("{:.0}k", count as f64 / 1e3),
        _ => format!("{:.0}M", count as f64 / 1e6),
    }
}

fn list(title: &str, items: Vec<String>) -> String {
    match items.is_empty() {
        true => String::new(),
        false => format!("{title}\n\n- {}\n", items.join("\n- ")),
    }
}

/// The first column is aligned left and the others right. A table with no rows is left out.
pub fn layout(titles: &str, rows: Vec<Vec<String>>) -> String {
    if rows.is_empty() {
        return String::new();
    }
    let mut table = Table::new();
    table
        .load_style(ASCII_MARKDOWN)
        .set_header(titles.split('|'))
        .add_rows(rows);
    for column in table.column_iter_mut().skip(1) {
        column.set_cell_alignment(CellAlignment::Right);
    }
    // The preset's header separator has no alignment marks.
    let mut separator = String::from("|");
    for (index, width) in table.column_max_content_widths().into_iter().enumerate() {
        let end = if index == 0 { "-" } else { ":" };
        separator += &format!(" {end:->0$} |", usize::from(width));
    }
    let mut lines = Vec::from_iter(table.lines());
    lines[1] = separator;
    lines.join("\n") + "\n"
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{report::tests::counted, times::Times};

    fn cells_of(text: &str, row: &str) -> Vec<String> {
        let mut lines = text.lines();
        let line = lines.rfind(|line| line.starts_with(&format!("| {row} ")));
        let cells = line.unwrap().split('|').skip(3);
        cells.map(|cell| cell.trim().to_owned()).collect()
    }

    #[test]
    fn a_wrong_answer_shows_as_such_and_has_no_gain() {
        let text = tables(&counted(&[
            ("static/chunked:small", 0, 5),
            ("static/chunked:large", 100, 125),
        ]));
        assert!(text.contains("counts, not times"));
        let wrong = cells_of(&text, "static/chunked:small");
        assert_eq!(wrong[..5], ["wrong", "5", "5", "-", "-"]);
        assert!(text.contains("- static/chunked:small, LLVM: `wrong answer: value 3`"));
        assert!(text.contains("- static/chunked:large, warp instructions: 1.25x plain\n"));
    }

    #[test]
    fn an_unbounded_stack_is_shown_as_such() {
        let mut report = counted(&[("static/chunked:small", 1, 1)]);
        let cell = report.rows[0].cells.get_mut(&Build::Llvm).unwrap();
        cell.linked.as_mut().unwrap().footprint.stack = host_harness::StackSize::Unbounded;
        assert!(tables(&report).contains("| unbounded / 0 / 0 |"));
    }

    #[test]
    fn times_stand_beside_the_cuda_limit() {
        let mut report = counted(&[("reduction/sum:large", 1, 1)]);
        report.emulated_teams = None;
        for (build, median_seconds) in Build::ALL.into_iter().zip([8e-5, 4e-5, 2e-5, 1e-5]) {
            let cost = Cost::Times(Times {
                median_seconds,
                spread: 0.03,
                samples: 9,
                kernel_seconds: Some(median_seconds / 2.0),
            });
            let cell = Cell { linked: None, cost };
            report.rows[0].cells.insert(build, cell);
        }
        let line = cells_of(&tables(&report), "reduction/sum:large").join("|");
        let expected =
            "80.0 (3%)|40.0 (3%)|20.0 (3%)|2.00x|4.00x|10.0 (3%)|0.50x|40.0 / 20.0 / 10.0 / 5.0|";
        assert_eq!(line, expected);
    }
}
