//! Code that must not compile. Each comment gives the error that the line after it must get.

#![no_std]
#![cfg(any(target_arch = "nvptx64", target_arch = "amdgpu"))]

use core::cell::Cell;
use devicertl_kernel::{Gang, Grid, Lane, Out, OwnGangs, OwnWorkers, Queue, Worker, kernel};

#[rustfmt::skip]
fn inside_a_worker_loop(worker: &mut Worker) {
    // error: a gang loop cannot be inside a worker
    worker.over(0..9).gang().for_each(|_, _: u32| {});
    // error: a worker loop cannot be inside a worker
    worker.over(0..9).worker().for_each(|_, _: u32| {});
}

#[rustfmt::skip]
fn inside_a_vector_loop(lane: &mut Lane) {
    // error: a gang loop cannot be inside a worker or vector loop
    lane.over(0..9).gang().for_each(|_, _: u32| {});
    // error: a worker loop cannot be inside a worker or vector loop
    lane.over(0..9).worker().for_each(|_, _: u32| {});
    // error: a vector loop cannot be inside a vector loop
    lane.over(0..9).vector().for_each(|_, _: u32| {});
}

#[rustfmt::skip]
fn inside_a_gang_loop(gang: &mut Gang, grid: &mut Grid) {
    // error: or a gang loop of the same dimension
    gang.over(0..9).gang().for_each(|_, _: u32| {});
    // error: a gang loop of dimension 2 cannot be inside
    grid.over(0..9).gang2().for_each(|row, _: u32| _ = row.over(0..9u32).gang2());
    // error: a gang loop of dimension 3 cannot be inside
    grid.over(0..9).gang3().for_each(|plane, _: u32| _ = plane.over(0..9u32).gang3());
}

#[rustfmt::skip]
fn seq_with_a_level(grid: &mut Grid) {
    // error: a `seq` loop cannot also be
    let _ = grid.over(0..9u32).seq().gang();
    // error: a `seq` loop cannot also be
    let _ = grid.over(0..9u32).seq().worker();
    // error: cannot also be `seq`
    let _ = grid.over(0..9u32).vector().seq();
}

#[rustfmt::skip]
fn counts_that_the_launch_may_fix(gangs: &mut Grid<OwnGangs>, workers: &mut Grid<OwnWorkers>) {
    // error: cannot ask for a gang count
    let _ = workers.over(0..9u32).gangs(4);
    // error: cannot ask for a worker count
    let _ = gangs.over(0..9u32).workers(4);
}

#[rustfmt::skip]
fn result_of_a_gang_loop(grid: &mut Grid) {
    // error: a gang loop's result is not known
    grid.over(0..9).gang().sum(|_, i: u32| i);
}

#[rustfmt::skip]
fn outer_scope_in_a_body(grid: &mut Grid, y: Out<u32>) {
    let gang_loop = grid.over(0..9).gang();
    // error: cannot be shared between threads
    gang_loop.for_each(|gang, _: u32| gang.over(0..9).vector().for_each(|_, i| y.set(gang, i, 1)));
}

#[rustfmt::skip]
fn state_shared_by_iterations(grid: &mut Grid, sum: Cell<u32>) {
    // error: cannot be shared between threads
    grid.over(0..9).gang().for_each(|_, i: u32| sum.set(sum.get() + i));
}

#[rustfmt::skip]
fn one_queue_for_two_loops(grid: &mut Grid, queue: Queue) {
    grid.over(0..9).gang().dynamic(queue).for_each(|_, _: u32| {});
    // error: use of moved value
    grid.over(0..9).gang().dynamic(queue).for_each(|_, _: u32| {});
}

// error: dropped while borrowed
kernel! { fn keeps_its_buffer(_grid: &mut Grid, _x: &'static [u32]) {} }
