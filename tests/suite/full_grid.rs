//! The programs that fill a GPU, at a reduced size on the emulator.

use std::path::Path;

use bench_harness::bundle::full_grid::{EMULATOR_DIVISOR, find_accepted_limit};
use host_harness::{
    Arch, BuildOptions, Device, Directives, Emulator, Toolchain,
    check::{self, Verdict},
};
use libtest_mimic::Trial;

use crate::support::{TIME_LIMIT, in_repository, trial};

pub fn trials() -> Vec<Trial> {
    let mut trials = Vec::new();
    for source in check::sources(&in_repository("tests/full-grid")).unwrap() {
        let file_name = source.file_name().unwrap().display().to_string();
        let name = format!("full_grid::{file_name}");
        trials.push(trial(name, move || check_program(&source, &file_name)));
    }
    trials
}

fn check_program(source: &Path, file_name: &str) {
    let directory = tempfile::tempdir().unwrap();
    let executable = directory.path().join("program");
    let (toolchain, options) = (Toolchain::locate().unwrap(), BuildOptions::new(Arch::SM_90));
    toolchain.build(source, &options, &executable).unwrap();
    let device = Device::Emulator(Emulator::new(Arch::SM_90));
    let mut command = device.command(&executable).unwrap();
    command.arg(EMULATOR_DIVISOR);
    let directives = Directives::read(source).unwrap();
    let outcome = check::check_command(&mut command, &directives, &device, TIME_LIMIT).unwrap();
    assert!(
        outcome.verdict == Verdict::Pass || find_accepted_limit(file_name, &outcome).is_some(),
        "{}: {}",
        outcome.verdict,
        outcome.detail
    );
}
