//! Programs of several files. In each directory of `tests/multi-file`, `library.c` is a shared
//! library, and the other sources are linked into the executable.

use std::{fs, path::Path};

use host_harness::{Arch, BuildOptions, Device, Emulator, Toolchain, check};
use libtest_mimic::Trial;

use crate::{
    programs::passes,
    support::{Folder, in_repository, trial, trials},
};

pub fn trials() -> Vec<Trial> {
    let mut trials = trials![a_library_that_is_opened_later_prints];
    for entry in fs::read_dir(in_repository("tests/multi-file")).unwrap() {
        let directory = entry.unwrap().path();
        for arch in Arch::TESTED {
            for level in ["0", "2"] {
                let program = directory.file_name().unwrap().display();
                let name = format!("multi_file::{program}::{arch}::O{level}");
                let directory = directory.clone();
                trials.push(trial(name, move || check_program(&directory, arch, level)));
            }
        }
    }
    trials
}

fn check_program(directory: &Path, arch: Arch, level: &str) {
    let output_directory = tempfile::tempdir().unwrap();
    let mut options = BuildOptions::new(arch);
    options.opt_level = Some(level.into());
    let mut library_options = options.clone();
    library_options.flags = vec!["-fPIC".into(), "-shared".into()];
    for source in check::sources(directory).unwrap() {
        if source.ends_with("library.c") {
            let library = output_directory.path().join("library.so");
            let toolchain = Toolchain::locate().unwrap();
            toolchain
                .build(&source, &library_options, &library)
                .unwrap();
            options.flags.push(library.into());
        } else if !source.ends_with("main.c") {
            options.flags.push(source.into());
        }
    }
    let devices = [Device::Emulator(Emulator::new(arch))];
    passes(&directory.join("main.c"), &options, &devices);
}

fn a_library_that_is_opened_later_prints() {
    let folder = Folder::with(&["opens_library.c", "../multi-file/print_from_both/library.c"]);
    for requirement in ["", "-fopenmp-force-usm"] {
        let build = format!("devicertl cc --arch gfx90a -O2 {requirement}");
        folder
            .shell(&format!(
                "{build} -fPIC -shared library.c -o library.so\n\
                 {build} opens_library.c -o program\ndevicertl run --emulate program"
            ))
            .prints("executable 0\nexecutable 1\nlibrary 1\nexecutable 2\n");
    }
}
