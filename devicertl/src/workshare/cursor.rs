//! What dispatched loops share with ordered ones.

use crate::Runtime;
use crate::execution::team;
use crate::execution::team::Team;
use crate::workshare::index::Index;
use crate::workshare::schedule::Bounds;

/// The variables of the compiled loop. `chunk` starts as the whole loop's bounds, and afterwards
/// holds the chunk last handed out.
pub struct Cursor<I: Index> {
    pub chunk: Bounds<I>,
    pub progress: I::Count,
    pub is_last: bool,
}

/// The number of threads among which loops are shared, unless the first thread runs them alone.
#[inline(always)]
pub(crate) fn sharers<T: Runtime>() -> Option<u32> {
    match team::current::<T>() {
        Team::Solo | Team::Lanes(_) => None,
        team => Some(team.size::<T>()),
    }
}
