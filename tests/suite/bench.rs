//! `devicertl bench` and `devicertl bundle`.

use std::fs;

use host_harness::{Arch, BuildOptions, Gpu, StackSize, Toolchain, footprints};
use libtest_mimic::Trial;

use crate::support::{Folder, in_repository, trial, trials};

/// Between them these match every row. Each is a test, so that none takes long.
const PARTS: [(&str, &str); 5] = [
    ("static", "floor/ static/"),
    (
        "reductions",
        "reduction/ twin/copy twin/dot twin/several twin/array twin/fortran",
    ),
    (
        "lanes",
        "lanes/ twin/distribute twin/simd twin/short twin/bins",
    ),
    ("regions", "many_teams/ per_row/ dynamic/ generic/"),
    ("rest", "sharing/ apps/ solvers/ rust/"),
];

pub fn trials() -> Vec<Trial> {
    let mut trials = trials![
        every_recorded_row_is_held,
        a_report_has_tables_json_a_chart_and_a_page,
        a_worse_count_fails,
        recursion_has_an_unbounded_stack,
        bad_requests_are_refused_at_once,
        a_bundle_runs_from_an_empty_folder,
        a_bundle_accepts_a_limit_only_where_one_can_be_exceeded,
    ];
    for arch in ["sm_90", "gfx90a"] {
        for (part, filters) in PARTS {
            let name = format!("bench::no_worse_than_recorded::{part}::{arch}");
            trials.push(trial(name, move || no_worse_than_recorded(arch, filters)));
        }
    }
    trials
}

fn record() -> String {
    fs::read_to_string(in_repository("benches/expected.csv")).unwrap()
}

fn no_worse_than_recorded(arch: &str, filters: &str) {
    let folder = Folder::with(&[]);
    folder.write("expected.csv", &record());
    let line = format!("devicertl bench -j1 --arch {arch} --against expected.csv {filters}");
    folder.shell(&line).succeeds();
}

fn every_recorded_row_is_held() {
    for line in record().lines().skip(1) {
        let mut filters = PARTS.iter().flat_map(|(_, filters)| filters.split(' '));
        assert!(filters.any(|it| line.contains(it)), "no test runs {line}");
    }
}

fn a_report_has_tables_json_a_chart_and_a_page() {
    let folder = Folder::with(&[]);
    let (start, end) = (
        "<!-- devicertl bench: start -->",
        "<!-- devicertl bench: end -->",
    );
    folder.write(
        "page.md",
        &format!("before\n{start}\nstale\n{end}\nafter\n"),
    );
    let options = "--emulate --size 777 --json out.json --svg out.svg --page page.md";
    let run = folder.shell(&format!("devicertl bench {options} many_teams/combined"));
    let run = run.succeeds();
    assert!(run.stdout.contains("counts, not times"));
    assert!(
        run.stderr
            .contains("[1/1] sm_90 ran many_teams/combined:777")
    );
    let read = |name: &str| fs::read_to_string(folder.path(name)).unwrap();
    let page = format!("before\n{start}\n\n{}{end}\nafter\n", run.stdout);
    assert_eq!(read("page.md"), page);
    assert_eq!(read("page.svg"), read("out.svg"));
    assert!(read("out.svg").contains("with many teams"));

    let json: serde_json::Value = serde_json::from_str(&read("out.json")).unwrap();
    let row = &json["reports"][0]["rows"][0];
    let count = |build: &str| row["builds"][build]["counts"]["warp_instructions"].as_f64();
    let gain = count("llvm").unwrap() / count("plain").unwrap();
    assert!((row["gain"]["plain"].as_f64().unwrap() - gain).abs() < 1e-9);
    assert!(run.stdout.contains(&format!(" {gain:.2}x ")));
}

fn a_worse_count_fails() {
    let folder = Folder::with(&[]);
    let line = "sm_90 -O2 static/chunked:small plain,9,9999,9999,9999,9999,9999,9999,9999";
    folder.write("low.csv", &format!("titles\n{line}\n"));
    let run = folder.shell("devicertl bench --against low.csv static/chunked:small");
    run.fails_with(&[
        "plain: warp_instructions rose from 9",
        "pass is not recorded",
    ]);
}

fn recursion_has_an_unbounded_stack() {
    let (toolchain, directory) = (Toolchain::locate().unwrap(), Folder::with(&[]));
    let source = in_repository("tests/fixtures/stack_usage.c");
    let executable = directory.path("program");
    for arch in [Arch::SM_90, Arch::GFX90A] {
        let options = BuildOptions {
            pass: false,
            ..BuildOptions::new(arch)
        };
        toolchain.build(&source, &options, &executable).unwrap();
        // In order of name, which is that of the source lines.
        let kernels = footprints(&toolchain, &executable, arch).unwrap();
        let stacks = Vec::from_iter(kernels.values().map(|kernel| kernel.stack));
        let [StackSize::Unbounded, _, StackSize::Bounded(32768..), _] = stacks[..] else {
            panic!("{arch}: {kernels:?}");
        };
    }
}

fn bad_requests_are_refused_at_once() {
    let folder = Folder::with(&[]);
    folder.write("notes.md", "mine\ntext\n");
    for (line, message) in [
        ("bench nonesuch", "the kernels are floor/empty"),
        ("bench --size 0", "--size"),
        (
            "bench --json absent/out.json",
            "cannot write absent/out.json",
        ),
        ("bench --page notes.md", "needs the lines"),
        ("bench --against notes.md", "not a record"),
        ("bundle absent/out.tar.xz", "cannot write"),
        ("bundle notes.md nonesuch", "no row matches"),
    ] {
        let run = folder.shell(&format!("devicertl {line}"));
        assert!(!run.fails_with(&[message]).stderr.contains("built"));
    }
    folder
        .shell("ls -A; cat notes.md")
        .prints("notes.md\nmine\ntext\n");
}

fn a_bundle_runs_from_an_empty_folder() {
    let folder = Folder::with(&[]);
    let filters = "tests/reduction_many_teams.c-O2 static/combined:small";
    let pack = format!("devicertl bundle out.tar.xz {filters}; tar xf out.tar.xz");
    folder.shell(&pack).succeeds();
    let bare = "env -i PATH=/usr/bin:/bin DEVICERTL_LLVM=/absent devicertl-bundle/run";
    let run = folder.shell(&format!("{bare} --emulate")).succeeds();
    assert!(run.stdout.contains("1 of 1 tests passed on the emulator"));
    let find = |output: &str, text| output.find(text).unwrap();
    assert!(find(&run.stderr, "ran static/combined") < find(&run.stderr, "tested"));
    assert!(find(&run.stdout, "| static/combined:small ") < find(&run.stdout, "| Overall "));
    let results = folder.shell("cat results/tests.txt results/bench.md");
    let results = results.succeeds().stdout;
    assert!(results.contains("reduction_many_teams.c-O2: pass"));
    assert!(results.contains("| static/combined:small "));

    let libraries = "LD_LIBRARY_PATH=devicertl-bundle/lib ldd devicertl-bundle/devicertl \
        devicertl-bundle/tests/* devicertl-bundle/benches/* | grep '=>' | grep -v bundle/lib";
    for line in folder.shell(libraries).succeeds().stdout.lines() {
        let name = line.trim().split('.').next().unwrap();
        let glibc = ["libc", "libm", "libdl", "librt", "libpthread"];
        assert!(glibc.contains(&name), "the bundle needs {line}");
    }
    if Gpu::all().is_empty() {
        folder
            .shell(bare)
            .fails_with(&["needs a GPU and its driver"]);
    }

    let test = "devicertl-bundle/tests/reduction_many_teams.c-O2";
    folder.write_script(test, "exec sleep 100");
    let run = folder.shell(&format!("{bare} --emulate --timeout 3 --results again"));
    let run = run.fails_with(&["reduction_many_teams.c-O2: hang"]);
    assert!(run.stdout.contains("| static/combined:small "));
}

fn a_bundle_accepts_a_limit_only_where_one_can_be_exceeded() {
    let directory = Folder::with(&[]);
    let filters = "full-grid/footprint_heap full-grid/heap_churn full-grid/team_shared_array";
    let pack = format!("devicertl bundle out.tar.xz {filters}; tar xf out.tar.xz");
    directory.shell(&pack).succeeds();
    let run = || directory.shell("devicertl-bundle/run --emulate --timeout 100");
    assert!(run().succeeds().stdout.contains("3 of 3 tests passed"));
    let log = fs::read_to_string(directory.path("results/tests.txt")).unwrap();
    assert!(
        log.contains("footprint_heap.c-O2: pass\n    first_kernel_ms "),
        "{log}"
    );

    let replace_program = |name: &str, message: &str| {
        let path = format!("devicertl-bundle/tests/full-grid/{name}.c-O2");
        directory.write_script(&path, &format!("echo {message}; exit 1"));
    };
    replace_program("team_shared_array", "stack overflow");
    run().fails_with(&["team_shared_array.c-O2: wrong"]);
    replace_program("team_shared_array", "raise DEVICERTL_HEAP_SIZE");
    let stdout = run().succeeds().stdout;
    assert!(stdout.contains("team_shared_array.c-O2: stopped at the limit DEVICERTL_HEAP_SIZE"));
    assert!(stdout.contains("2 of 3 tests passed on the emulator (sm_90); 1 stopped at a limit."));
    replace_program("heap_churn", "raise DEVICERTL_HEAP_SIZE");
    run().fails_with(&["heap_churn.c-O2: wrong"]);
}
