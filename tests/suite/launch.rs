//! The host library: what a region costs in driver calls, its grid, and the processes that use it.

use host_harness::{Arch, LaunchStats, Stats};
use libtest_mimic::Trial;

use crate::support::{Folder, trial, trials};

pub fn trials() -> Vec<Trial> {
    let mut trials = trials![
        clauses_and_variables_rule_the_grid,
        only_the_context_in_use_stops_sleeping
    ];
    let tests = [
        (
            "a_region_is_one_launch_and_one_wait",
            check_driver_calls as fn(Arch),
        ),
        ("threads_share_two_devices", check_threads),
        ("a_process_forks", check_fork),
    ];
    for (name, test) in tests {
        for arch in [Arch::SM_90, Arch::GFX90A] {
            trials.push(trial(format!("launch::{name}::{arch}"), move || test(arch)));
        }
    }
    trials
}

fn build_fixture(name: &str, arch: Arch) -> Folder {
    let directory = Folder::with(&[&format!("launch/{name}")]);
    let compiler = if name.ends_with(".c") { "cc" } else { "fc" };
    let line = format!("devicertl {compiler} --arch {arch} -O2 {name} -o program");
    directory.shell(&line).succeeds();
    directory
}

/// The last of the three launches of each region.
fn run_regions(directory: &Folder, environment: &str) -> Vec<LaunchStats> {
    let line = format!("{environment} devicertl run --stats stats.json program -- 30000");
    directory.shell(&line).prints("ok\n");
    let launches = Stats::read(&directory.path("stats.json")).unwrap().launches;
    launches.into_iter().skip(2).step_by(3).collect()
}

fn check_driver_calls(arch: Arch) {
    for (source, expected_copies) in [
        ("regions.c", &[0, 0, 0, 2, 0][..]),
        ("regions.f90", &[0; 3]),
    ] {
        let regions = run_regions(&build_fixture(source, arch), "");
        let calls = Vec::from_iter(regions.iter().map(|it| it.driver_calls));
        assert_eq!(
            Vec::from_iter(calls.iter().map(|it| it.copies)),
            expected_copies,
            "{source}"
        );
        for region in calls {
            assert!(
                region.allocations == 0 && (region.copies != 0 || region.waits <= 2),
                "{source}: {region:?}"
            );
        }
    }
}

fn clauses_and_variables_rule_the_grid() {
    let directory = build_fixture("regions.c", Arch::SM_90);
    let get_grids = |environment| {
        Vec::from_iter(
            run_regions(&directory, environment)
                .iter()
                .map(|it| (it.teams, it.threads)),
        )
    };
    let grids = get_grids("");
    assert_eq!([grids[0], grids[4]], [(235, 128), (3, 128)]);
    assert_eq!(
        get_grids("OMP_NUM_TEAMS=2 OMP_TEAMS_THREAD_LIMIT=64"),
        [(2, 64); 5]
    );
    // The host runs each region.
    directory
        .shell("OMP_TARGET_OFFLOAD=disabled ./program 30000")
        .prints("ok\n");
}

fn check_threads(arch: Arch) {
    let directory = build_fixture("threads.c", arch);
    directory
        .shell("devicertl run --emulate --devices 2 program")
        .prints("ok\n");
}

fn check_fork(arch: Arch) {
    let directory = build_fixture("fork.c", arch);
    directory
        .shell("devicertl run --emulate program")
        .prints("ok\n");
}

fn only_the_context_in_use_stops_sleeping() {
    let directory = build_fixture("wait_policy.c", Arch::SM_90);
    let line = "devicertl run --emulate --devices 2 program";
    directory.shell(line).prints("4\n0\n");
    directory
        .shell(&format!("OMP_WAIT_POLICY=passive {line}"))
        .prints("4\n4\n");
}
