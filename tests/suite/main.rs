//! The tests that build and run whole programs. They share one binary, since each costs a link.

mod assembly;
mod bad_input;
mod baseline;
mod bench;
mod command;
mod corrections;
mod emulator;
mod full_grid;
mod generated;
mod ir;
mod launch;
mod multi_file;
mod optimiser;
mod profile;
mod programs;
mod projects;
mod rust;
mod sanitizer;
mod support;

use libtest_mimic::Arguments;

fn main() {
    let trials = [
        assembly::trials(),
        bad_input::trials(),
        baseline::trials(),
        bench::trials(),
        command::trials(),
        corrections::trials(),
        emulator::trials(),
        full_grid::trials(),
        generated::trials(),
        ir::trials(),
        launch::trials(),
        multi_file::trials(),
        optimiser::trials(),
        profile::trials(),
        programs::trials(),
        sanitizer::trials(),
        projects::trials(),
        rust::trials(),
    ];
    let trials = trials.into_iter().flatten().collect();
    libtest_mimic::run(&Arguments::from_args(), trials).exit();
}
