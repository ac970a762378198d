//! Launches the kernels of `device/` in many shapes, on each architecture and under the sanitizer.

use host_harness::{
    Arch, Device, Emulator, Gpu, include_kernels,
    kernels::{Buffer, Element, Launch, Library, Scratch, Session},
};

const LIBRARY: Library = include_kernels!("device");
const TILE: usize = 150;
/// Gangs, workers and vector length, where 0 is a whole warp.
const SHAPES: [(u32, u32, u32); 3] = [(3, 4, 0), (2, 3, 5), (1, 1, 1)];
const LENGTHS: [usize; 3] = [0, 1, 701];

#[test]
fn on_sm_90() {
    test_both_backends(Arch::SM_90, "on_sm_90");
}

#[test]
fn on_gfx90a() {
    test_both_backends(Arch::GFX90A, "on_gfx90a");
}

#[test]
fn on_gfx1100_and_any_gpu() {
    everything(&emulated(Arch::GFX1100));
    if let Some(gpu) = Gpu::all().first() {
        everything(&Device::Gpu(gpu.clone()));
    }
}

/// Repeats the test `name` in a process where the emulator plays the driver. That goes through LLVM's
/// offload library, and a trap or a hang ends it.
fn test_both_backends(arch: Arch, name: &str) {
    if std::env::var_os("DEVICERTL_ARCH").is_some() {
        return everything(&Device::Gpu(Gpu {
            arch,
            name: "stand-in".into(),
            driver: String::new(),
            library: None,
        }));
    }
    everything(&emulated(arch));
    let mut command = Device::Emulator(Emulator::new(arch))
        .command(&std::env::current_exe().unwrap())
        .unwrap();
    let report = host_harness::stdout_of(command.args(["--exact", name, "--nocapture"])).unwrap();
    assert!(report.contains("1 passed"), "{report}");
}

fn emulated(arch: Arch) -> Device {
    let (seed, sanitize) = (Some(5), true);
    Device::Emulator(Emulator {
        seed,
        sanitize,
        ..Emulator::new(arch)
    })
}

/// These share a test because they share the costly link.
fn everything(device: &Device) {
    let open = || Session::on(device.clone(), LIBRARY).unwrap();
    let session = open();
    loops_run_each_iteration_once(&session);
    loops_heed_their_own_counts(&session);
    reductions(&session);
    scans(&session);
    scratch(&session);
    lane_masks(&session);
    float_methods(&session);
    bad_launches(&session, &open());
    panics(open);
}

/// Calls `test` with a launch of each form of the kernel in each shape, and with each length.
fn each_case(session: &Session, name: &str, forms: u32, test: impl Fn(Launch, usize, &str)) {
    for form in 0..forms {
        for (gangs, workers, vector) in SHAPES {
            for len in LENGTHS {
                let launch = session.kernel(name).gangs(gangs).workers(workers).arg(form);
                let launch = if vector == 0 {
                    launch
                } else {
                    launch.vector(vector)
                };
                test(
                    launch,
                    len,
                    &format!("{name} form {form} of {len} on {gangs}x{workers}x{vector}"),
                );
            }
        }
    }
}

/// Runs `launch` with a copy of `elements` as its last argument, and returns what it made of them.
fn changed<E: Element>(session: &Session, launch: Launch, elements: &[E]) -> Vec<E> {
    let mut buffer: Buffer<E> = session.upload(elements).unwrap();
    launch.arg(&mut buffer).run().unwrap();
    buffer.download().unwrap()
}

fn numbers(len: usize) -> Vec<u32> {
    (0..len as u32).map(|i| i * i % 1009).collect()
}

fn loops_run_each_iteration_once(session: &Session) {
    for (name, forms) in [("visit_across_gangs", 8), ("visit_within_gangs", 7)] {
        for chunk in [1u32, 7] {
            each_case(session, name, forms, |launch, len, case| {
                let hits = changed(session, launch.arg(chunk), &vec![0u32; len]);
                assert_eq!(hits, vec![1; len], "{case}, chunk {chunk}");
            });
        }
    }
    for form in [0u32, 1] {
        let launch = session.kernel("visit_block").gangs_3d([2, 3, 2]).workers(2);
        let hits = changed(session, launch.arg(form), &[0u32; 5 * 13 * 37]);
        assert_eq!(hits, [1; 5 * 13 * 37], "form {form}");
    }
}

fn loops_heed_their_own_counts(session: &Session) {
    let launch = session.kernel("owners").trips(1000).arg(3u32).arg(2u32);
    let want = (0..50).map(|i| i / 3 % 6).map(|at| 100 * (at / 2) + at % 2);
    assert_eq!(changed(session, launch, &[9u32; 50]), Vec::from_iter(want));
}

fn reductions(session: &Session) {
    let signed = |len| Vec::from_iter(numbers(len).iter().map(|&n| (i64::from(n) - 900) << 24));
    each_case(session, "reduce_tiles", 6, |launch, len, case| {
        let x = signed(len);
        let of_tile = |tile: &[i64]| [tile.iter().sum(), *tile.iter().max().unwrap()];
        let want: Vec<i64> = x.chunks(TILE).flat_map(of_tile).collect();
        let x = session.upload(&x).unwrap();
        assert_eq!(
            changed(session, launch.arg(&x), &vec![0i64; want.len()]),
            want,
            "{case}"
        );
    });
    each_case(session, "reduce_all", 3, |launch, len, case| {
        let x = signed(len);
        let want = x.iter().sum::<i64>() as f64 + 0.5;
        let x = session.upload(&x).unwrap();
        assert_eq!(changed(session, launch.arg(&x), &[0.5]), [want], "{case}");
    });
}

fn scans(session: &Session) {
    fn scan(run: &mut [u32]) -> u32 {
        let step = |before: u32, b: &mut u32| {
            before
                .wrapping_mul(3)
                .wrapping_add(std::mem::replace(b, before))
        };
        run.iter_mut().fold(0, step)
    }
    each_case(session, "scan_tiles", 4, |launch, len, case| {
        let mut want = numbers(len);
        let mut data = session.upload(&want).unwrap();
        let totals: Vec<u32> = want.chunks_mut(TILE).map(scan).collect();
        let got = changed(session, launch.arg(&mut data), &vec![0u32; totals.len()]);
        assert_eq!((got, data.download().unwrap()), (totals, want), "{case}");
    });
    each_case(session, "scan_all", 2, |launch, len, case| {
        let mut want = numbers(len);
        scan(&mut want);
        assert_eq!(changed(session, launch, &numbers(len)), want, "{case}");
    });
}

/// The larger scratch does not fit in shared memory.
fn scratch(session: &Session) {
    for run in [1, 100, 20_000] {
        let data = numbers(2 * run + 7);
        let mut want = data.clone();
        want.chunks_mut(run).for_each(<[u32]>::reverse);
        let launch = session.kernel("reverse_runs").gangs(2);
        let launch = launch
            .arg(Scratch::<u32>::new(run))
            .arg(Scratch::<u8>::new(33));
        assert_eq!(changed(session, launch, &data), want, "runs of {run}");
    }
}

fn lane_masks(session: &Session) {
    for lanes in [session.device().arch().warp_size(), 5] {
        let chosen: Vec<u64> = (0..u64::from(lanes))
            .filter(|lane| (u64::from(lanes) - 1 - lane) % 3 == 0)
            .collect();
        let mask = chosen.iter().map(|lane| 1 << lane).sum();
        let want = [mask, 1 << chosen[1], u64::from(lanes) - 1, chosen[0]].repeat(chosen.len());
        let launch = session.kernel("thirds").gangs(1).vector(lanes);
        assert_eq!(changed(session, launch, &vec![0u64; want.len()]), want);
    }
}

fn float_methods(session: &Session) {
    let launch = session.kernel("hypotenuses").trips(3).arg(12.0);
    assert_eq!(
        changed(session, launch, &[5.0, 9.0, 11.0]),
        [13.0, 15.0, 16.0]
    );
}

#[track_caller]
fn fails_with(launch: Launch, text: &str) {
    let error = format!("{:#}", launch.run().unwrap_err());
    assert!(error.contains(text), "wanted `{text}` in: {error}");
}

fn bad_launches(session: &Session, other: &Session) {
    let (from, foreign) = (
        session.upload(&[0u32]).unwrap(),
        other.upload(&[0u32]).unwrap(),
    );
    let (mut into, floats) = (
        session.upload(&[0u32]).unwrap(),
        session.upload(&[0f32]).unwrap(),
    );
    let gather = || session.kernel("gather");
    fails_with(session.kernel("scatter"), "no such kernel; there are ");
    fails_with(
        gather().arg(&from),
        "takes 2 arguments (from: &[u32], into: Out<u32>), but was given 1",
    );
    fails_with(
        gather().arg(&floats).arg(&mut into),
        "`from` is &[u32], but was given &[f32]",
    );
    fails_with(
        gather().arg(&from).arg(&into),
        "`into` is Out<u32>, but was given &[u32]",
    );
    fails_with(gather().arg(&foreign).arg(&mut into), "another session");
    for (launch, text) in [
        (gather().workers(33), "workers, not 33"),
        (gather().vector(65), "lanes in a vector, not 65"),
        (gather().gangs(0), "in dimension 1, not 0"),
        (gather().gangs(1 << 31), "in dimension 1, not 2147483648"),
        (
            gather().gangs_3d([1, 65536, 1]),
            "1 to 65535 gangs in dimension 2",
        ),
    ] {
        fails_with(launch.arg(&from).arg(&mut into), text);
    }
    let owners = session.kernel("owners").workers(2).arg(1u32).arg(1u32);
    fails_with(owners.arg(&mut into), "choose their own number of workers");
    let error = into.write(&[1, 2]).unwrap_err().to_string();
    assert_eq!(error, "cannot write 2 elements to a buffer of 1");
    // None of that has harmed the session.
    assert_eq!(changed(session, gather().gangs(1).arg(&from), &[7u32]), [0]);
}

fn panics(open: impl Fn() -> Session) {
    for form in 0..3u32 {
        let session = open();
        let mut data = session.upload(&numbers(900)).unwrap();
        fails_with(
            session
                .kernel("abandon")
                .gangs(3)
                .workers(2)
                .arg(form)
                .arg(&mut data),
            "abandoned",
        );
    }
    for (from, text) in [
        ([0u32, 13], "element 1 is unlucky"),
        (
            [0, 9],
            "index out of bounds: the len is 2 but the index is 9",
        ),
    ] {
        let session = open();
        let (from, mut into) = (
            session.upload(&from).unwrap(),
            session.upload(&from).unwrap(),
        );
        let launch = session.kernel("gather").gangs(1).arg(&from).arg(&mut into);
        let error = format!("{:#}", launch.run().unwrap_err());
        assert!(
            error.contains(text) && error.contains("src/lib.rs:"),
            "{error}"
        );
        assert!(into.download().unwrap_err().to_string().contains(text));
    }
    let session = open();
    let mut data = session.upload(&[0u32]).unwrap();
    let launch = session
        .kernel("reverse_runs")
        .gangs(1)
        .arg(Scratch::<u32>::new(usize::MAX / 2));
    fails_with(launch.arg(Scratch::<u8>::new(1)).arg(&mut data), "scratch");
    let launch = session
        .kernel("reverse_runs")
        .gangs(1)
        .arg(Scratch::<u32>::new(1 << 27));
    fails_with(
        launch.arg(Scratch::<u8>::new(1)).arg(&mut data),
        "heap of 268435456 bytes has no room",
    );
}
