//! `y = a x + y` on the device. The kernel is in `kernels/device/src/saxpy.rs`.

use host_harness::kernels::Session;

fn main() -> anyhow::Result<()> {
    let session = Session::open(example_kernels::LIBRARY)?;
    let numbers: Vec<f32> = (0..10_000u16).map(f32::from).collect();
    let (x, mut y) = (session.upload(&numbers)?, session.upload(&numbers)?);
    let launch = session.kernel("saxpy").trips(numbers.len());
    launch.arg(2.0f32).arg(&x).arg(&mut y).run()?;
    assert!(
        y.download()?
            .into_iter()
            .eq(numbers.iter().map(|n| 3.0 * n))
    );
    println!("ok, on {}", session.device());
    Ok(())
}
