//! Memory that a kernel may write.

use crate::rules::Level;
use crate::scope::Scope;
use crate::value::Element;

/// Elements that any thread may read and write. Indexes are checked.
///
/// Each access is atomic and relaxed, so a race gives one of the written values and is never
/// undefined. A write takes the [`Scope`] on whose behalf it is done, and happens once for it.
pub struct Out<'a, E: Element>(pub(crate) &'a [E::Cell]);

impl<E: Element> Clone for Out<'_, E> {
    #[inline(always)]
    fn clone(&self) -> Self {
        *self
    }
}

impl<E: Element> Copy for Out<'_, E> {}

impl<E: Element> Out<'_, E> {
    #[inline(always)]
    pub fn len(self) -> usize {
        self.0.len()
    }

    #[inline(always)]
    pub fn is_empty(self) -> bool {
        self.0.is_empty()
    }

    #[inline(always)]
    #[track_caller]
    pub fn get(self, index: usize) -> E {
        E::load(&self.0[index])
    }

    #[inline(always)]
    #[track_caller]
    pub fn set<L: Level, C>(self, scope: &Scope<L, C>, index: usize, value: E) {
        let cell = &self.0[index];
        scope.group().once(|| value.store(cell));
    }

    /// Adds to an element in one indivisible step, and returns what it held. Integers wrap.
    #[inline(always)]
    #[track_caller]
    pub fn fetch_add<L: Level, C>(self, scope: &Scope<L, C>, index: usize, value: E) -> E {
        let cell = &self.0[index];
        scope.group().share(value, || value.add_to(cell))
    }

    /// Changes an element in one indivisible step, and returns what it held. `change` runs again
    /// if another thread got there first.
    #[inline(always)]
    #[track_caller]
    pub fn update<L: Level, C>(
        self,
        scope: &Scope<L, C>,
        index: usize,
        change: impl Fn(E) -> E,
    ) -> E {
        let cell = &self.0[index];
        scope
            .group()
            .share(E::default(), || E::update(cell, change))
    }
}
