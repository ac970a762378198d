//! Keeps the tables and the chart of a Markdown page current.

use std::{fs, path::Path};

use anyhow::{Context, Result};

use crate::{Report, chart, tables};

const START: &str = "<!-- devicertl bench: start -->";
const END: &str = "<!-- devicertl bench: end -->";

/// The text before the page's tables, and the text after them.
pub fn read(page: &Path) -> Result<(String, String)> {
    let name = page.display();
    let text = fs::read_to_string(page).with_context(|| format!("cannot read {name}"))?;
    let split = || {
        let (before, rest) = text.split_once(START)?;
        Some((before.to_owned(), rest.split_once(END)?.1.to_owned()))
    };
    split().with_context(|| format!("{name} needs the lines `{START}` and `{END}`"))
}

/// Replaces the page's tables, and the SVG file of the same name.
pub fn rewrite(page: &Path, reports: &[Report]) -> Result<()> {
    let (before, after) = read(page)?;
    let tables = Vec::from_iter(reports.iter().map(tables)).join("\n");
    save(page, &format!("{before}{START}\n\n{tables}\n{END}{after}"))?;
    save(&page.with_extension("svg"), &chart(reports))
}

pub fn save(path: &Path, text: &str) -> Result<()> {
    fs::write(path, text).with_context(|| format!("cannot write {}", path.display()))
}
