//! Renumbers a function's registers so that its frame stays small enough for the cache.

use crate::code::{Op, Reg};

#[derive(Clone, Copy)]
struct Usage {
    block: usize,
    last_op: usize,
    in_one_block: bool,
}

/// Lets values that live within one block share registers, and returns the size of the frame.
/// The first `fixed` of the `count` registers keep their numbers.
pub fn compact(ops: &mut [Op], fixed: u32, count: u32) -> u32 {
    let is_free = |register: Reg| !register.is_constant() && register.0 >= fixed;
    let mut usages: Vec<Option<Usage>> = vec![None; count as usize];
    let mut block = 0;
    for (index, op) in ops.iter_mut().enumerate() {
        op.for_each_register(|register| {
            if is_free(*register) {
                let usage = &mut usages[register.index()];
                let in_one_block =
                    usage.is_none_or(|usage| usage.in_one_block && usage.block == block);
                *usage = Some(Usage {
                    block,
                    last_op: index,
                    in_one_block,
                });
            }
        });
        if matches!(
            op,
            Op::Jump(_) | Op::Branch { .. } | Op::Switch(_) | Op::Return(_) | Op::Fail(_)
        ) {
            block += 1;
        }
    }

    let mut numbers: Vec<Option<u32>> = vec![None; count as usize];
    let (mut size, mut unused, mut released) = (fixed, Vec::new(), Vec::new());
    for (index, op) in ops.iter_mut().enumerate() {
        op.for_each_register(|register| {
            let Some(usage) = is_free(*register)
                .then(|| usages[register.index()])
                .flatten()
            else {
                return;
            };
            register.0 = *numbers[register.index()].get_or_insert_with(|| {
                let reused = usage.in_one_block.then(|| unused.pop()).flatten();
                reused.unwrap_or_else(|| {
                    size += 1;
                    size - 1
                })
            });
            if usage.in_one_block && usage.last_op == index && !released.contains(&register.0) {
                released.push(register.0);
            }
        });
        unused.append(&mut released);
    }
    size
}
