//! A profile, or two side by side, as text.

use std::collections::BTreeMap;

use anyhow::{Result, ensure};
use bench_harness::layout;

use super::{Profile, Region};

const SECTOR_SIZE: u64 = 32;

fn format_optional(value: Option<impl ToString>) -> String {
    value.map_or("-".into(), |it| it.to_string())
}

fn format_cost(cost: Option<f64>) -> String {
    format_optional(cost.map(|it| format!("{it:.0}")))
}

fn format_percent(part: f64, whole: f64) -> String {
    format_optional((whole > 0.0).then(|| format!("{:.0}%", 100.0 * (part / whole).min(1.0))))
}

fn get_legend(profile: &Profile) -> (&'static str, &'static str) {
    match profile.is_emulated() {
        true => ("Warp instructions", "These are counts, not times."),
        false => (
            "Microseconds",
            "Times are the host's, from a region's start to its end.",
        ),
    }
}

fn sum_costs<'a>(regions: impl IntoIterator<Item = &'a Region>) -> Option<f64> {
    regions
        .into_iter()
        .filter_map(Region::get_cost)
        .reduce(|a, b| a + b)
}

pub fn format_profile(profile: &Profile) -> String {
    let total = sum_costs(&profile.regions).unwrap_or(0.0);
    let format_row = |(number, region): (usize, &Region)| {
        let mut row = vec![
            format!("{number} {}", region.source),
            format_cost(region.get_cost()),
            format_percent(region.get_cost().unwrap_or(0.0), total),
            region.launch_count.to_string(),
            format!("{} x {}", region.grid.0, region.grid.1),
            format_optional(region.footprint.map(|it| it.registers)),
            format_optional(region.footprint.map(|it| it.shared_memory)),
            region.bytes_to_device.to_string(),
            region.bytes_from_device.to_string(),
        ];
        if let Some(counts) = region.counts {
            let lane_count = counts.warp_instructions * u64::from(profile.warp_size);
            row.push(format_percent(
                counts.lane_instructions as f64,
                lane_count as f64,
            ));
            row.push(format_percent(
                counts.global_bytes as f64,
                (counts.global_transactions * SECTOR_SIZE) as f64,
            ));
        }
        row
    };
    let (unit, legend) = get_legend(profile);
    let more_titles = if profile.is_emulated() {
        "|Lane use|Coalescing"
    } else {
        ""
    };
    let titles = format!(
        "Region|{unit}|Share|Launches|Grid|Registers|Shared bytes|Bytes in|Bytes out{more_titles}"
    );
    let table = layout(
        &titles,
        (1..).zip(&profile.regions).map(format_row).collect(),
    );
    format!(
        "\nOn {}. {legend}\n\n{table}{}{}",
        profile.device,
        format_notes(profile, "applied", |it| &it.applied),
        format_notes(profile, "missed", |it| &it.missed)
    )
}

/// Each note once, with the numbers of the regions that have it.
fn format_notes(profile: &Profile, verb: &str, get_notes: fn(&Region) -> &Vec<String>) -> String {
    let mut numbers = BTreeMap::<&str, Vec<String>>::new();
    for (number, region) in (1..).zip(&profile.regions) {
        for note in get_notes(region) {
            numbers.entry(note).or_default().push(format!("{number}"));
        }
    }
    let format_line =
        |(note, numbers): (&&str, &Vec<String>)| match numbers.len() == profile.regions.len() {
            true => format!("- {note} (every region)\n"),
            false => format!("- {note} ({})\n", numbers.join(", ")),
        };
    match numbers.is_empty() {
        true => String::new(),
        false => format!(
            "\nThe compiler pass {verb}:\n\n{}",
            String::from_iter(numbers.iter().map(format_line))
        ),
    }
}

/// Regions match by function and line.
pub fn format_comparison(baseline: &Profile, current: &Profile) -> Result<String> {
    ensure!(
        baseline.is_emulated() == current.is_emulated(),
        "one profile has counts and the other has times, so they cannot be compared"
    );
    let mut pairs = BTreeMap::<&str, [Vec<&Region>; 2]>::new();
    for (side, profile) in [baseline, current].into_iter().enumerate() {
        for region in &profile.regions {
            pairs.entry(&region.name).or_default()[side].push(region);
        }
    }
    let mut pairs = Vec::from_iter(pairs.into_values());
    let get_key = |pair: &[Vec<&Region>; 2]| sum_costs(pair.concat()).unwrap_or(0.0);
    pairs.sort_by(|a, b| get_key(b).total_cmp(&get_key(a)));

    let format_row = |title: &str, pair: &[Vec<&Region>; 2]| {
        let [before, after] = pair.each_ref().map(|side| sum_costs(side.iter().copied()));
        let format_both = |get_figure: fn(&Region) -> Option<u64>, combine: fn(u64, u64) -> u64| {
            pair.each_ref()
                .map(|side| {
                    format_optional(side.iter().filter_map(|it| get_figure(it)).reduce(combine))
                })
                .join(" / ")
        };
        vec![
            title.to_owned(),
            format_cost(before),
            format_cost(after),
            format_optional(
                before
                    .zip(after)
                    .filter(|it| it.1 > 0.0)
                    .map(|(before, after)| format!("{:.2}x", before / after)),
            ),
            format_both(|it| Some(it.launch_count), u64::saturating_add),
            format_both(|it| Some(it.footprint?.registers), u64::max),
            format_both(
                |it| Some(it.bytes_to_device + it.bytes_from_device),
                u64::saturating_add,
            ),
        ]
    };
    // Only a build with the pass knows the file.
    let get_title = |pair: &[Vec<&Region>; 2]| {
        pair.concat()
            .into_iter()
            .max_by_key(|it| it.source.contains('.'))
            .map(|it| it.source.clone())
    };
    let mut rows = Vec::from_iter(
        pairs
            .iter()
            .map(|pair| format_row(&get_title(pair).unwrap_or_default(), pair)),
    );
    rows.push(format_row(
        "All",
        &[baseline, current].map(|it| Vec::from_iter(&it.regions)),
    ));
    let (unit, legend) = get_legend(current);
    let table = layout(
        &format!("Region|{unit}, baseline|{unit}|Gain|Launches|Registers|Bytes copied"),
        rows,
    );
    Ok(format!(
        "\nOn {}, against a baseline on {}. {legend}\nTwo figures in a cell are the baseline's and this profile's.\n\n{table}",
        current.device, baseline.device
    ))
}
