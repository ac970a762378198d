//! `run`, `check` and `doctor` on good input.

use std::fs;

use host_harness::Stats;
use libtest_mimic::Trial;

use crate::support::{Folder, in_repository, trials};

pub fn trials() -> Vec<Trial> {
    trials![
        run_passes_on_arguments_output_and_status,
        run_writes_counts,
        run_takes_files_as_users_save_them,
        run_sanitizes_fortran_reductions,
        run_prefers_a_gpu,
        run_builds_the_example,
        check_names_each_outcome,
        doctor_finds_everything,
    ]
}

fn run_passes_on_arguments_output_and_status() {
    let folder = Folder::with(&["whereabouts.c"]);
    let line = "OMP_TARGET_OFFLOAD=DISABLED devicertl run --emulate --arch gfx1100 --devices 2 \
        whereabouts.c -- 7";
    let ran = folder
        .shell(line)
        .fails_with(&["on the emulator (gfx1100)"]);
    assert_eq!(ran.stdout, "device 0 of 2: amdgcn\ndevice 1 of 2: amdgcn\n");
    assert_eq!(ran.status.unwrap().code(), Some(7));
}

fn run_writes_counts() {
    let folder = Folder::with(&["saxpy.c"]);
    let line = "devicertl run --stats counts.json saxpy.c";
    folder.shell(line).prints("ok\n");
    let [launch] = &Stats::read(&folder.path("counts.json")).unwrap().launches[..] else {
        panic!("saxpy launches one kernel");
    };
    assert!(launch.kernel.contains("saxpy"), "{launch:?}");
    // 1,000 floats are 125 sectors; x is read, and y is read and written.
    assert!(launch.counts.global_transactions >= 3 * 125, "{launch:?}");
    assert!(launch.counts.warp_instructions >= launch.counts.longest_team);
    assert_eq!(launch.counts.heap_calls, 0);
}

fn run_takes_files_as_users_save_them() {
    let folder = Folder::with(&[]);
    for (source, name) in [
        ("tests/fixtures/saxpy.c", "-é $x's.c"),
        (
            "tests/programs/do_one_iteration_per_thread.f90",
            "@é $x's.F90",
        ),
    ] {
        let text = fs::read_to_string(in_repository(source)).unwrap();
        folder.write(name, &format!("\u{feff}{}", text.replace('\n', "\r\n")));
        let path = shlex::try_quote(name).unwrap();
        let line = format!("TMPDIR=$PWD devicertl run --sanitize ./{path}");
        folder.shell(&line).prints("ok\n");
    }
    let files = fs::read_dir(folder.path("")).unwrap().count();
    assert_eq!(files, 2, "the builds left files behind");
}

fn run_sanitizes_fortran_reductions() {
    let folder = Folder::with(&["../programs/fortran_reductions.f90"]);
    let ran = folder.shell("devicertl run --sanitize fortran_reductions.f90");
    ran.prints("ok\n");
}

/// The emulator plays the installed driver, under the only name that a real one is sure to have.
fn run_prefers_a_gpu() {
    let folder = Folder::with(&["whereabouts.c"]);
    let drivers = host_harness::prefix::emulator_drivers().unwrap();
    fs::copy(drivers.join("libcuda.so"), folder.path("libcuda.so.1")).unwrap();
    let line = "export LD_LIBRARY_PATH=$PWD DEVICERTL_ARCH=sm_86 XDG_CACHE_HOME=$PWD
        devicertl run whereabouts.c";
    let ran = folder.shell(line).succeeds();
    assert_eq!(ran.stdout, "device 0 of 1: nvptx\n");
    assert!(ran.stderr.contains("on the GPU") && ran.stderr.contains("(sm_86)"));
}

fn run_builds_the_example() {
    let folder = Folder::with(&["../../examples/dot_product.c"]);
    let ran = folder.shell("devicertl run dot_product.c -- 1000");
    ran.prints("dot product of 1000 elements: 999000\n");
}

fn check_names_each_outcome() {
    let folder = Folder::with(&["faults.c"]);
    let faults = fs::read_to_string(folder.path("faults.c")).unwrap();
    let cases = [
        ("flags: -DFAULT='\"none\"'", "pass"),
        (
            "flags: -DFAULT='\"trap\"'\n// devicertl-expect-failure: trap",
            "pass",
        ),
        ("flags: -DFAULT='\"trap\"'", "wrong"),
        (
            "flags: -DFAULT='\"none\"'\n// devicertl-expect-output: absent",
            "wrong",
        ),
        ("flags: -DFAULT='\"deadlock\"'", "hang"),
        ("flags: -DFAULT='\"sleep\"'", "hang"),
        ("flags: -DFAULT='\"no kernel\"'", "no kernel"),
        ("flags: -DUNDEFINED", "link error"),
        ("flags: -DFAULT=]", "compiler error"),
    ];
    for (number, (directives, _)) in cases.iter().enumerate() {
        let source = format!("// devicertl-{directives}\n{faults}");
        folder.write(&format!("cases/{number}.c"), &source);
    }
    let ran = folder.shell("devicertl check --emulate --arch gfx90a --timeout 10 cases");
    let table = ran.fails_with(&["did not print `absent`"]).stdout;
    for (number, (_, verdict)) in cases.iter().enumerate() {
        let mut rows = table.lines();
        let row = rows.find_map(|row| row.strip_prefix(&format!("cases/{number}.c")));
        assert_eq!(row.map(str::trim), Some(*verdict), "{table}");
    }
    assert!(table.ends_with("2 passed, 7 failed\n"), "{table}");
}

fn doctor_finds_everything() {
    let report = Folder::with(&[])
        .shell("devicertl doctor")
        .succeeds()
        .stdout;
    assert!(report.contains("flang") && !report.contains("MISSING"));
}
