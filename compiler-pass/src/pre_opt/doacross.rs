//! Has the runtime dispatch the chunks of a doacross loop that has a static schedule.
//!
//! Lanes in lock-step cannot wait for each other, so they must get their chunks one at a time. The
//! code that clang emits for a static loop asks the runtime only once.

use crate::analysis::control_flow::find_following;
use crate::analysis::static_loop::{end_after_first_chunk, find_advance, find_stride_additions};
use crate::ir::{Builder, Call, Value};
use crate::rewrite::{Rejection, Rewrite, Scope, require};
use abi::entry::{DISPATCH_INIT, DISPATCH_NEXT, DOACROSS_INIT, FOR_FINI, FOR_INIT};
use std::ffi::CStr;

pub struct DispatchDoacross {
    init: Call,
    fini: Value,
    /// Of the lower and the upper bound, in a loop with several chunks for a thread.
    advances: Option<(Value, Value)>,
}

/// The only instruction that `is_end` among those that can run next after `start`.
fn find_next(start: Value, is_end: impl Fn(Value) -> bool) -> Option<Value> {
    let following = find_following([start], &is_end).into_iter();
    Vec::from_iter(following.filter(|&it| is_end(it)))
        .as_array()
        .map(|&[it]| it)
}

impl Rewrite for DispatchDoacross {
    const NAME: &'static CStr = c"devicertl-doacross";
    const REMARK: &'static str = "the doacross loop follows its static schedule";
    const IS_OPTIMIZATION: bool = false;
    type Site = Call;

    fn find_sites(scope: Scope) -> Vec<Call> {
        scope.find_calls(&DOACROSS_INIT)
    }

    fn find_candidate(doacross: Call) -> Result<Self, Rejection> {
        let start = find_next(*doacross, |it| {
            Call::recognize_any(it, &[FOR_INIT, DISPATCH_INIT]).is_some()
        });
        let init = start
            .and_then(|it| Call::recognize(it, &FOR_INIT))
            .ok_or(Rejection::Unrelated)?;
        let fini = find_next(*init, |it| Call::recognize(it, &FOR_FINI).is_some());
        let fini = fini.ok_or(Rejection::Missed("the loop has no single end"))?;
        let advances = find_advance(init, "lower").zip(find_advance(init, "upper"));
        require(
            advances.is_some() || find_stride_additions(init).is_empty(),
            "the loop uses its stride other than to advance both bounds",
        )?;
        Ok(Self {
            init,
            fini,
            advances,
        })
    }

    fn apply_plan(self) {
        let (init, index_type) = (self.init, self.init.get("chunk").get_type());
        let get = |name: &str| init.get(name);
        // Each round of the new loop runs one chunk. The stride variable holds the runtime's progress.
        if let Some((lower_advance, upper_advance)) = self.advances {
            end_after_first_chunk(init, lower_advance);
            upper_advance.set_operand(0, index_type.zero());
        }
        let builder = Builder::before(*init);
        let [lower, upper] = ["lower", "upper"].map(|bound| builder.load(index_type, get(bound)));
        let arguments = [
            get("location"),
            get("thread"),
            get("schedule"),
            lower,
            upper,
            get("step"),
            get("chunk"),
        ];
        builder.call_indexed(&DISPATCH_INIT, init.index_type, &arguments);

        let header = init.split_block_before();
        let chunk = init
            .next()
            .expect("a call is not a terminator")
            .split_block_before();
        let latch = self.fini.block().expect("an instruction");
        let exit = self.fini.split_block_before();
        Builder::replacing_terminator(latch).branch(header);
        let builder = Builder::replacing_terminator(header);
        let arguments = ["location", "thread", "is_last", "lower", "upper", "stride"].map(get);
        let has_chunk = builder.call_indexed(&DISPATCH_NEXT, init.index_type, &arguments);
        builder.branch_if(builder.is_nonzero(has_chunk), chunk, exit);
        // A value that the chunk's code defines no longer dominates the end.
        let fini = Call::recognize(self.fini, &FOR_FINI).expect("find_candidate has matched it");
        fini.set("thread", get("thread"));
        init.erase();
    }
}
