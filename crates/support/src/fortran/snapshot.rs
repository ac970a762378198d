//! Copies of a thread's arrays that the rest of its team can read, for `copyprivate`.

use super::assignment::pack_elements;
use super::descriptor::Descriptor;
use crate::runtime::{allocate, free};

exports! {
    fn [__devicertl_take_snapshot](original: Descriptor, is_source: i32) -> Descriptor {
        if is_source == 0 {
            return original;
        }
        let snapshot = original.copy_to(allocate(original.get_own_size()));
        if !original.base.is_null() {
            pack_elements(snapshot, original);
        }
        snapshot
    }
    fn [__devicertl_free_snapshot](snapshot: Descriptor, is_source: i32) {
        if is_source != 0 {
            free(snapshot.base);
            free(snapshot.address());
        }
    }
}
