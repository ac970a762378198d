//! A sparse matrix times a vector at gang, worker and vector level, checked against the host. The
//! kernel is in `kernels/device/src/spmv.rs`.
//!
//! Arguments name the architectures to run on. With none, it is the GPU's or an emulated sm_90.

use anyhow::{Result, ensure};
use host_harness::{Device, Placement, kernels::Session};

const ROWS: u32 = 2000;
const WORKERS: u32 = 4;

fn main() -> Result<()> {
    let archs: Vec<String> = std::env::args().skip(1).collect();
    if archs.is_empty() {
        return multiply(&Session::open(example_kernels::LIBRARY)?);
    }
    for arch in archs {
        let device = Device::choose(&[arch.parse()?], Placement::Any)?;
        multiply(&Session::on(device, example_kernels::LIBRARY)?)?;
    }
    Ok(())
}

fn multiply(session: &Session) -> Result<()> {
    // Rows of 20 to 200 entries. They are small whole numbers, so sums are exact in any order.
    let scramble = |number: u32| number.wrapping_mul(2_654_435_761) >> 8;
    let mut starts = vec![0];
    for row in 0..ROWS {
        starts.push(starts[row as usize] + 20 + scramble(row) % 181);
    }
    let entries = 0..starts[ROWS as usize];
    let columns: Vec<u32> = entries
        .clone()
        .map(|entry| scramble(entry) % ROWS)
        .collect();
    let a: Vec<f64> = entries.map(|entry| f64::from(entry % 7)).collect();
    let x: Vec<f64> = (0..ROWS).map(f64::from).collect();

    let mut y = session.upload(&[0.0; ROWS as usize])?;
    session
        .kernel("spmv")
        .gangs(ROWS.div_ceil(WORKERS))
        .workers(WORKERS)
        .arg(&session.upload(&starts)?)
        .arg(&session.upload(&columns)?)
        .arg(&session.upload(&a)?)
        .arg(&session.upload(&x)?)
        .arg(&mut y)
        .run()?;

    for (row, got) in y.download()?.into_iter().enumerate() {
        let entries = starts[row] as usize..starts[row + 1] as usize;
        let want: f64 = entries.map(|at| a[at] * x[columns[at] as usize]).sum();
        ensure!(got == want, "row {row} is {got}, not {want}");
    }
    println!(
        "ok: {ROWS} rows, {} entries, on {}",
        a.len(),
        session.device()
    );
    Ok(())
}
