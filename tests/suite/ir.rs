//! Each rewrite of the compiler pass, run alone by `opt` on the modules of `tests/ir/NAME.ll`.
//!
//! A line `;--- NAME` starts a module. FileCheck matches its `CHECK` lines with the verified output,
//! and its `REMARK` lines with the missed remarks and errors. A `neg_*` function must not change.

use std::{fs, path::Path, process::Command};

use host_harness::{Toolchain, prefix, run_for};
use libtest_mimic::Trial;

use crate::support::{TIME_LIMIT, check_text, in_repository, trial, trials};

pub fn trials() -> Vec<Trial> {
    let mut trials = trials![every_rewrite_has_a_test];
    for entry in fs::read_dir(in_repository("tests/ir")).unwrap() {
        let path = entry.unwrap().path();
        let rewrite = path.file_stem().unwrap().display().to_string();
        trials.push(trial(format!("ir::{rewrite}"), move || {
            let text = fs::read_to_string(&path).unwrap();
            for part in text.split(";--- ").skip(1) {
                check_module(&rewrite, &format!("; {part}"));
            }
        }));
    }
    trials
}

fn check_module(rewrite: &str, module: &str) {
    let input = tempfile::NamedTempFile::new().unwrap();
    fs::write(&input, module).unwrap();
    let run_passes = |passes: &str| {
        let mut opt = Command::new(Toolchain::locate().unwrap().llvm_program("opt").unwrap());
        opt.arg("-load-pass-plugin")
            .arg(prefix::unpacked().unwrap().join(prefix::COMPILER_PASS));
        opt.args([
            "-allow-incomplete-ir",
            "-pass-remarks-missed=devicertl",
            "-S",
            "-passes",
            passes,
        ]);
        run_for(opt.arg(input.path()), TIME_LIMIT).unwrap()
    };
    let rewritten = run_passes(&format!("devicertl-{rewrite},verify"));
    let must_fail = module.contains("REMARK: error:");
    assert_eq!(
        rewritten.succeeded(),
        !must_fail,
        "{}\n{module}",
        rewritten.stderr
    );
    if module.contains("; REMARK") {
        check_text(input.path(), "REMARK", &rewritten.stderr);
    }
    if !must_fail {
        check_text(input.path(), "CHECK", &rewritten.stdout);
        let original = run_passes("verify").stdout;
        assert_eq!(
            extract_negative_cases(&rewritten.stdout),
            extract_negative_cases(&original)
        );
    }
}

/// The text of each `neg_*` function, without the numbers of its attribute groups and metadata.
fn extract_negative_cases(module: &str) -> Vec<String> {
    let mut cases = Vec::new();
    for (start, _) in module.match_indices("\ndefine ") {
        let attributes = module[..start].rsplit('\n').next().unwrap();
        let definition = module[start..].split("\n}").next().unwrap();
        let name = definition.split(['@', '(']).nth(1).unwrap();
        if name.starts_with("neg_") {
            let words = definition
                .split_whitespace()
                .filter(|word| !word.starts_with(['#', '!']));
            cases.push(format!("{attributes} {}", Vec::from_iter(words).join(" ")));
        }
    }
    cases
}

fn every_rewrite_has_a_test() {
    let mut rewrite_count = 0;
    for directory in fs::read_dir(in_repository("compiler-pass/src")).unwrap() {
        for file in fs::read_dir(directory.unwrap().path())
            .into_iter()
            .flatten()
        {
            let source = fs::read_to_string(file.unwrap().path()).unwrap();
            for rest in source.split("CStr = c\"devicertl-").skip(1) {
                let name = rest.split('"').next().unwrap();
                let test = Path::new("tests/ir").join(name).with_extension("ll");
                let text = fs::read_to_string(in_repository(test.to_str().unwrap())).unwrap();
                assert!(text.contains("neg_"), "{name} has no negative case");
                rewrite_count += 1;
            }
        }
    }
    let test_count = fs::read_dir(in_repository("tests/ir")).unwrap().count();
    assert_eq!(rewrite_count, test_count);
}
