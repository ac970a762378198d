//! Each kind of bad input ends with a failure and a message that names the cause.

use libtest_mimic::Trial;

use crate::support::{Folder, trials};

pub fn trials() -> Vec<Trial> {
    trials![
        missing_tool,
        other_llvm_release,
        unknown_architecture,
        source_that_does_not_build,
        file_that_cannot_run,
        options_that_do_not_fit,
        faults_on_nvidia,
        faults_on_amd,
    ]
}

fn missing_tool() {
    let folder = Folder::with(&["saxpy.c"]);
    for (line, tool) in [
        ("TOOLS=none devicertl run --arch sm_90 saxpy.c", "ptxas"),
        (
            "TOOLS=none devicertl cc --offload-arch=gfx90a saxpy.c",
            "ocml.bc",
        ),
        (
            "TOOLS=none devicertl run --runtime llvm saxpy.c",
            "libompdevice.a",
        ),
        ("LLVM=none devicertl check saxpy.c", "clang"),
        ("TOOLS=none devicertl doctor >&2", "cuobjdump"),
    ] {
        let ran = folder.shell(&format!("DEVICERTL_{line}"));
        ran.fails_with(&[&format!("{tool} is missing"), "scripts/setup"]);
    }
}

fn other_llvm_release() {
    let folder = Folder::with(&["saxpy.c"]);
    folder.write_script("llvm/bin/clang", "echo 19.1.7");
    let ran = folder.shell("DEVICERTL_LLVM=llvm devicertl cc saxpy.c");
    ran.fails_with(&["is LLVM 19.1.7", "needs LLVM 22"]);
}

fn unknown_architecture() {
    let folder = Folder::with(&["saxpy.c"]);
    for line in [
        "run --arch sm_50",
        "cc --arch sm_50",
        "fc --offload-arch=sm_50",
    ] {
        let ran = folder.shell(&format!("devicertl {line} saxpy.c"));
        ran.fails_with(&["unknown architecture `sm_50`", "gfx90a"]);
    }
}

fn source_that_does_not_build() {
    let folder = Folder::with(&["faults.c"]);
    folder.write("bad.c", "int main(void) { return nothing; }");
    folder.write("bad.f90", "program bad\n  call\nend");
    for (line, texts) in [
        ("run bad.c", ["does not compile", "'nothing'"]),
        ("run bad.f90", ["does not compile", "bad.f90:2"]),
        ("cc bad.c", ["error", "'nothing'"]),
        (
            "run --flags -DUNDEFINED faults.c",
            ["does not link", "nowhere"],
        ),
    ] {
        folder
            .shell(&format!("devicertl {line}"))
            .fails_with(&texts);
    }
}

fn file_that_cannot_run() {
    let folder = Folder::with(&[]);
    folder.write("host.c", "int main(void) { return 0; }");
    folder.write("notes.txt", "words");
    for (file, text) in [
        ("/bin/true", "has no device code"),
        ("host.c", "has no device code"),
        ("notes.txt", "neither an executable nor"),
        ("absent.c", "cannot read absent.c"),
    ] {
        let ran = folder.shell(&format!("devicertl run {file}"));
        ran.fails_with(&[text]);
    }
}

fn options_that_do_not_fit() {
    let folder = Folder::with(&["saxpy.c"]);
    folder
        .shell("devicertl cc -O2 --arch gfx900 saxpy.c")
        .succeeds();
    for (options, text) in [
        ("--arch sm_90 a.out", "has code for gfx900, not for sm_90"),
        ("--runtime llvm a.out", "already built"),
        ("--gpu a.out", "no GPU that runs gfx900 code"),
        ("--gpu --sanitize a.out", "cannot be used with"),
        ("--stats none/counts.json a.out", "cannot write"),
        ("--stats ./saxpy.c saxpy.c", "would overwrite saxpy.c"),
    ] {
        let ran = folder.shell(&format!("devicertl run {options}"));
        ran.fails_with(&[text]);
    }
}

fn faults_on_nvidia() {
    faults("sm_90");
}

fn faults_on_amd() {
    faults("gfx90a");
}

fn faults(arch: &str) {
    let folder = Folder::with(&["faults.c"]);
    let build = format!("devicertl cc -O2 --arch {arch} faults.c");
    folder.shell(&build).succeeds();
    for cause in ["trap", "out of bounds", "deadlock"] {
        let ran = folder.shell(&format!("devicertl run --emulate a.out -- '{cause}'"));
        let ran = ran.fails_with(&[cause, "__omp_offloading_"]);
        assert_eq!(ran.stdout, "", "the program went on after the {cause}");
    }
}
