//! Kernels that try each form of loop. `../../tests/kernels.rs` launches them and knows the answers.

#![no_std]
#![cfg(any(target_arch = "nvptx64", target_arch = "amdgpu"))]

use devicertl_kernel::{Float, Gang, Grid, Out, OwnCounts, Queue, Scratch, kernel, tiles};

/// The iterations that one gang takes at a time, where a form has an inner loop.
const TILE: u32 = 150;

/// The map `x -> a x + b`. Composing these does not commute, so it shows a scan's order.
type Affine = (u32, u32);

fn then(first: Affine, second: Affine) -> Affine {
    (
        first.0.wrapping_mul(second.0),
        first.1.wrapping_mul(second.0).wrapping_add(second.1),
    )
}

/// Ends the loop that `$form` picks with a call. It is a macro because the loops differ in type.
macro_rules! forms {
    ($form:expr, $($number:literal => $loop:expr,)* => .$end:ident $arguments:tt) => {
        match $form {
            $($number => $loop.$end $arguments,)*
            _ => unreachable!(),
        }
    };
}

kernel! {
    /// Adds 1 to each element of `hits`.
    fn visit_across_gangs(grid: &mut Grid, form: u32, chunk: u32, queue: Queue, hits: Out<u32>) {
        let all = grid.over(0..hits.len()).chunk(chunk);
        forms!(form,
            0 => all.gang(),
            1 => all.gang().worker(),
            2 => all.gang().vector(),
            3 => all.gang().worker().vector(),
            4 => all.gang().dynamic(queue),
            5 => all.gang().worker().dynamic(queue),
            6 => all.gang().vector().dynamic(queue),
            7 => all.gang().worker().vector().dynamic(queue),
            => .for_each(|scope, i| _ = hits.fetch_add(scope, i, 1))
        );
    }

    fn visit_within_gangs(grid: &mut Grid, form: u32, chunk: u32, hits: Out<u32>) {
        grid.over(tiles(0..hits.len(), TILE)).gang().for_each(|gang, tile| {
            let all = gang.over(tile).chunk(chunk);
            forms!(form,
                0 => all.seq(),
                1 => all.worker(),
                2 => all.vector(),
                3 => all.worker().vector(),
                4 => all.worker().dynamic(),
                5 => all.vector().dynamic(),
                6 => all.worker().vector().dynamic(),
                => .for_each(|scope, i| hits.set(scope, i, hits.get(i) + 1))
            );
        });
    }

    /// Adds 1 to each element of a block of 5 by 13 by 37, whose last index runs from -7.
    fn visit_block(grid: &mut Grid, form: u32, hits: Out<u32>) {
        let at = |z: u64, y: u32, x: i32| (z as usize * 13 + y as usize) * 37 + (x + 7) as usize;
        let (zs, ys, xs) = (0..5u64, 0..13u32, -7..30i32);
        if form == 0 {
            let all = grid.over((zs, ys, xs)).gang3().gang2().gang().worker().vector();
            return all.for_each(|lane, (z, y, x)| _ = hits.fetch_add(lane, at(z, y, x), 1));
        }
        grid.over(zs).gang3().for_each(|plane, z| {
            plane.over(tiles(ys.clone(), 4)).gang2().for_each(|row, ys| {
                row.over(tiles(xs.clone(), 16)).gang().for_each(|gang, xs| {
                    let tile = gang.over((ys.clone(), xs)).worker().vector();
                    tile.for_each(|lane, (y, x)| _ = hits.fetch_add(lane, at(z, y, x), 1));
                });
            });
        });
    }

    /// Notes for each iteration which gang, in hundreds, and which worker ran it.
    fn owners(grid: &mut Grid<OwnCounts>, gangs: u32, workers: u32, owners: Out<u32>) {
        let all = grid.over(0..owners.len()).gangs(gangs).workers(workers).chunk(3);
        all.for_each(|worker, i| owners.set(worker, i, 100 * worker.gang_id()[0] + worker.worker_id()));
    }

    /// Leaves each tile's sum and largest element in `tile_results`.
    fn reduce_tiles(grid: &mut Grid, form: u32, x: &[i64], tile_results: Out<i64>) {
        let both = |a: (i64, i64), b: (i64, i64)| (a.0 + b.0, a.1.max(b.1));
        let reduce = |gang: &mut Gang, tile: core::ops::Range<usize>| {
            if form == 5 {
                return gang.over(tiles(tile, 40)).worker().reduce((0, i64::MIN), both, |worker, part| {
                    worker.over(part).vector().reduce((0, i64::MIN), both, |_, i| (x[i], x[i]))
                });
            }
            let all = gang.over(tile);
            forms!(form,
                0 => all.seq(),
                1 => all.worker(),
                2 => all.vector(),
                3 => all.worker().vector(),
                4 => all.worker().vector().dynamic(),
                => .reduce((0, i64::MIN), both, |_, i| (x[i], x[i]))
            )
        };
        grid.over(tiles(0..x.len(), TILE)).gang().for_each(|gang, tile| {
            let at = 2 * (tile.start / TILE as usize);
            let (sum, largest) = reduce(gang, tile);
            tile_results.set(gang, at, sum);
            tile_results.set(gang, at + 1, largest);
        });
    }

    fn reduce_all(grid: &mut Grid, form: u32, x: &[i64], queue: Queue, sum: Out<f64>) {
        let all = grid.over(0..x.len());
        forms!(form,
            0 => all.gang(),
            1 => all.gang().worker().dynamic(queue),
            2 => all.gang().worker().vector(),
            => .reduce_into((sum, 0), 0.0, |a, b| a + b, |_, i| x[i] as f64)
        );
    }

    /// Replaces each element `b` by what the maps `x -> 3 x + b` before it in its tile make of 0.
    fn scan_tiles(grid: &mut Grid, form: u32, data: Out<u32>, totals: Out<u32>) {
        grid.over(tiles(0..data.len(), TILE)).gang().for_each(|gang, tile| {
            let at = tile.start / TILE as usize;
            let all = gang.over(tile);
            let total = forms!(form,
                0 => all.seq(),
                1 => all.worker(),
                2 => all.vector(),
                3 => all.worker().vector(),
                => .scan((1, 0), then, |_, i| (3, data.get(i)), |scope, i, before| data.set(scope, i, before.1))
            );
            totals.set(gang, at, total.1);
        });
    }

    fn scan_all(grid: &mut Grid, form: u32, queue: Queue, data: Out<u32>) {
        let all = grid.over(0..data.len());
        forms!(form,
            0 => all.gang(),
            1 => all.gang().worker().vector(),
            => .scan_across(queue, (1, 0), then, |_, i| (3, data.get(i)), |scope, i, before| data.set(scope, i, before.1))
        );
    }

    /// Reverses each run of `run.len()` elements, and adds what a second scratch held at first.
    fn reverse_runs(grid: &mut Grid, run: Scratch<u32>, zeros: Scratch<u8>, data: Out<u32>) {
        grid.over(tiles(0..data.len(), run.len() as u32)).gang().for_each(|gang, tile| {
            let all = 0..tile.len();
            gang.over(all.clone()).worker().vector().for_each(|lane, i| run.set(lane, i, data.get(tile.start + i)));
            gang.over(all).worker().vector().for_each(|lane, i| {
                data.set(lane, tile.end - 1 - i, run.get(i) + u32::from(zeros.get(i % zeros.len())));
            });
        });
    }

    /// Every third lane, counted down from the last, writes what it learns of the others that do.
    fn thirds(grid: &mut Grid, facts: Out<u64>) {
        grid.over(0..1).gang().worker().for_each(|worker, _: u32| {
            worker.each_lane(|lane, all| {
                let last = all.count() - 1;
                let Some(third) = all.filter((last - all.lane()) % 3 == 0) else { return };
                let from_last = third.shuffle(u64::from(third.lane()) << 32, last) >> 32;
                let learnt = [third.mask(), third.ballot(third.rank() == 1), from_last, third.leader().into()];
                for (number, fact) in learnt.into_iter().enumerate() {
                    facts.set(lane, 4 * third.rank() as usize + number, fact);
                }
                assert!(lane.active().mask() >> third.lane() & 1 == 1);
            });
        });
    }

    fn hypotenuses(grid: &mut Grid, side: f64, data: Out<f64>) {
        let all = grid.over(0..data.len()).gang().worker().vector();
        all.for_each(|lane, i| data.set(lane, i, side.mul_add(side, data.get(i) * data.get(i)).sqrt().floor()));
    }

    /// One thread panics while others depend on it.
    fn abandon(grid: &mut Grid, form: u32, queue: Queue, data: Out<u32>) {
        let read = |i: usize| { assert!(i != 0, "abandoned"); data.get(i) };
        let all = grid.over(0..data.len());
        match form {
            0 => all.gang().vector().dynamic(queue).for_each(|_, i| _ = read(i)),
            1 => all.gang().worker().vector().dynamic(queue).for_each(|_, i| _ = read(i)),
            _ => all.gang().worker().vector().scan_across(queue, 0, |a, b| a + b, |_, i| read(i), |_, _, _| {}),
        }
    }

    fn gather(grid: &mut Grid, from: &[u32], into: Out<u32>) {
        grid.over(0..from.len()).gang().worker().vector().for_each(|lane, i| {
            assert!(from[i] != 13, "element {i} is unlucky");
            into.set(lane, i, from[from[i] as usize]);
        });
    }
}
