//! Each nesting rule, and each way to break soundness, is a compile error that says why.

use std::{collections::BTreeSet, process::Command};

#[test]
fn each_refused_line_gets_its_error() {
    let refused = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/refused");
    // This test is in `PROFILE/build/CRATE/HASH/out`.
    let test = std::env::current_exe().unwrap();
    let mut build = Command::new(test.ancestors().nth(5).unwrap().join("examples/bitcode"));
    build.args([refused, env!("CARGO_TARGET_TMPDIR")]);
    let output = build.env("CARGO_TERM_COLOR", "never").output().unwrap();
    let diagnostics = String::from_utf8(output.stderr).unwrap();
    assert!(!output.status.success());

    let errors: Vec<(usize, &str)> = diagnostics.split("\nerror").filter_map(located).collect();
    let mut wanted_lines = BTreeSet::new();
    for (index, line) in include_str!("refused/src/lib.rs").lines().enumerate() {
        if let Some(text) = line.trim().strip_prefix("// error: ") {
            let is_it = |&(line, error): &(usize, &str)| line == index + 2 && error.contains(text);
            assert!(
                errors.iter().any(is_it),
                "no `{text}` on line {}:\n{diagnostics}",
                index + 2
            );
            wanted_lines.insert(index + 2);
        }
    }
    assert_eq!(
        BTreeSet::from_iter(errors.iter().map(|error| error.0)),
        wanted_lines
    );
}

/// An error's line number and heading.
fn located(error: &str) -> Option<(usize, &str)> {
    let (heading, rest) = error.split_once('\n')?;
    let (_, place) = rest.lines().next()?.split_once("refused/src/lib.rs:")?;
    Some((place.split(':').next()?.parse().ok()?, heading))
}
