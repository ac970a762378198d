//! The kernels of the benchmarks' `rust/` rows.

#![no_std]
#![cfg(any(target_arch = "nvptx64", target_arch = "amdgpu"))]

use devicertl_kernel::{Float, Grid, Out, kernel};

kernel! {
    fn saxpy(grid: &mut Grid, a: f32, x: &[f32], y: Out<f32>) {
        let all = grid.over(0..x.len().min(y.len())).gang().worker().vector();
        all.for_each(|lane, i| y.set(lane, i, a.mul_add(x[i], y.get(i))));
    }
}

kernel! {
    /// `y = A x`, for a matrix in compressed rows. A worker takes a row, and its lanes the entries.
    fn spmv(grid: &mut Grid, starts: &[u32], columns: &[u32], a: &[f64], x: &[f64], y: Out<f64>) {
        grid.over(0..y.len()).gang().worker().for_each(|worker, row| {
            let entries = worker.over(starts[row]..starts[row + 1]).vector();
            let sum = entries.sum(|_, entry| a[entry as usize] * x[columns[entry as usize] as usize]);
            y.set(worker, row, sum);
        });
    }
}

kernel! {
    fn empty(_grid: &mut Grid) {}
}
