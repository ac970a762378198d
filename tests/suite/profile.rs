//! `devicertl profile`

use std::fs;

use libtest_mimic::Trial;
use serde_json::Value;

use crate::support::{Folder, trials};

pub fn trials() -> Vec<Trial> {
    trials![counts_are_saved_traced_and_compared, a_gpu_gives_times]
}

fn read_json(directory: &Folder, name: &str) -> Value {
    serde_json::from_slice(&fs::read(directory.path(name)).unwrap()).unwrap()
}

fn counts_are_saved_traced_and_compared() {
    let directory = Folder::with(&["profile/strided.c", "profile/halves.h"]);
    let line = "devicertl profile --emulate --runtime llvm --json llvm.json strided.c >&2
        DEVICERTL_PROGRESS=0 devicertl profile --emulate --json ours.json --trace trace.json strided.c";
    let run = directory.shell(line).succeeds();
    assert!(
        run.stderr.contains("emulating launch 3, team 1 of")
            && run.stderr.contains("its own message")
            && !run.stderr.contains(" info: "),
        "{}",
        run.stderr
    );
    let find_row = |start: &str| {
        let row = run
            .stdout
            .lines()
            .find(|it| it.starts_with(start))
            .unwrap_or_else(|| panic!("{}", run.stdout));
        Vec::from_iter(row.split('|').map(str::trim))
    };
    let (strided, halves) = (find_row("| 1 strided.c:10"), find_row("| 2 halves.h:3"));
    assert_eq!(
        [strided[4], strided[5], strided[10], strided[11]],
        ["2", "4 x 64", "100%", "25%"]
    );
    assert_eq!([halves[4], halves[9], halves[10]], ["1", "32768", "50%"]);
    assert!(run.stdout.contains("counts, not times") && run.stdout.contains("- combined-loop"));
    assert_eq!(
        read_json(&directory, "trace.json")["traceEvents"][3]["name"],
        "halves.h:3"
    );

    let comparison = directory
        .shell("devicertl profile --against llvm.json ours.json")
        .succeeds()
        .stdout;
    let [before, after] = ["llvm.json", "ours.json"].map(|name| {
        read_json(&directory, name)["regions"][0]["counts"]["warp_instructions"]
            .as_f64()
            .unwrap()
    });
    let row = comparison
        .lines()
        .find(|it| it.contains("strided.c:10"))
        .unwrap();
    assert!(
        row.contains(&format!(" {:.2}x ", before / after)) && row.contains("2 / 2"),
        "{comparison}"
    );

    directory
        .shell("devicertl profile --json ./strided.c strided.c")
        .fails_with(&["would overwrite"]);
    directory
        .shell("devicertl profile --against trace.json ours.json")
        .fails_with(&["its version is null"]);
}

/// The emulator plays the installed driver, so only the presence of times means anything.
fn a_gpu_gives_times() {
    let directory = Folder::with(&["launch/regions.f90"]);
    let drivers = host_harness::prefix::emulator_drivers().unwrap();
    fs::copy(drivers.join("libcuda.so"), directory.path("libcuda.so.1")).unwrap();
    let line = "LD_LIBRARY_PATH=$PWD DEVICERTL_ARCH=sm_90 devicertl profile --gpu --json times.json regions.f90 300";
    assert!(
        directory
            .shell(line)
            .succeeds()
            .stdout
            .contains(" regions.f90:11 ")
    );
    for region in read_json(&directory, "times.json")["regions"]
        .as_array()
        .unwrap()
    {
        assert!(
            region["seconds"].as_f64() > Some(0.0)
                && region["counts"].is_null()
                && region["launch_count"] == 3,
            "{region}"
        );
    }
}
