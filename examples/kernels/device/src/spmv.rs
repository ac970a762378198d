use devicertl_kernel::{Grid, Out, kernel};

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
