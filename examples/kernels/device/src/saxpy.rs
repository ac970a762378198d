use devicertl_kernel::{Float, Grid, Out, kernel};

kernel! {
    fn saxpy(grid: &mut Grid, a: f32, x: &[f32], y: Out<f32>) {
        let all = grid.over(0..x.len().min(y.len())).gang().worker().vector();
        all.for_each(|lane, i| y.set(lane, i, a.mul_add(x[i], y.get(i))));
    }
}
