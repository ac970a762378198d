//! The machine code of `tests/assembly` for each AMD generation, which the emulator does not run.

use std::path::Path;

use host_harness::check;
use libtest_mimic::Trial;

use crate::support::{Folder, check_text, in_repository, trial};

pub fn trials() -> Vec<Trial> {
    let mut trials = Vec::new();
    for source in check::sources(&in_repository("tests/assembly")).unwrap() {
        for arch in ["gfx90a", "gfx942", "gfx1100", "gfx1201"] {
            let name = format!(
                "assembly::{}::{arch}",
                source.file_name().unwrap().display()
            );
            let source = source.clone();
            trials.push(trial(name, move || check_machine_code(&source, arch)));
        }
    }
    trials
}

fn check_machine_code(source: &Path, arch: &str) {
    let folder = Folder::with(&[]);
    std::fs::copy(source, folder.path("program.c")).unwrap();
    let line = format!(
        "devicertl cc --arch {arch} -O2 program.c -Wl,--save-temps\n\
         llvm-objdump-22 --disassemble --no-show-raw-insn *.{arch}.img"
    );
    let code = folder.shell(&line).succeeds().stdout;
    for prefix in ["CHECK", "LOADS"] {
        check_text(source, prefix, &code);
    }
}
