//! Random OpenMP programs give the same result as their own text without the directives.
//!
//! A seed fixes the program, its architecture and optimisation level, and the emulator's schedule.
//! `DEVICERTL_GENERATED=N` runs the first N seeds instead of the usual sample.

mod loops;
mod program;

use std::{env, fs, path::Path};

use host_harness::{Arch, BuildOptions, Device, Emulator};
use libtest_mimic::Trial;

use crate::{
    programs::passes,
    support::{in_repository, trial},
};

const SAMPLE: usize = 24;
const LEVELS: [&str; 4] = ["0", "1", "2", "3"];

pub fn trials() -> Vec<Trial> {
    let count = env::var("DEVICERTL_GENERATED").map_or(SAMPLE, |count| {
        count.parse().expect("DEVICERTL_GENERATED is a count")
    });
    let trial_for = |seed: usize| {
        let arch = Arch::TESTED[seed % Arch::TESTED.len()];
        let level = LEVELS[seed % LEVELS.len()];
        let name = format!("generated::seed_{seed}::{arch}::O{level}");
        trial(name, move || matches_serial(seed as u64, arch, level))
    };
    (0..count).map(trial_for).collect()
}

fn matches_serial(seed: u64, arch: Arch, level: &str) {
    let source = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("generated_{seed}.c"));
    fs::write(&source, program::generate(seed)).unwrap();
    let mut options = BuildOptions::new(arch);
    options.opt_level = Some(level.into());
    options.flags = vec!["-I".into(), in_repository("tests/programs").into()];
    let emulator = Emulator {
        seed: Some(seed),
        ..Emulator::new(arch)
    };
    passes(&source, &options, &[Device::Emulator(emulator)]);
    // The source of a program that failed stays behind, to be read.
    fs::remove_file(source).unwrap();
}
