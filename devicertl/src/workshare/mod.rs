//! Worksharing loops, and `copyprivate`.

pub mod callback_loop;
pub mod copyprivate;
pub mod cursor;
pub mod dispatch;
pub mod index;
pub mod lastprivate;
pub mod ordered;
pub mod schedule;
pub mod schedule_kind;
pub mod static_loop;
