//! Where the calling thread is: execution mode, team, nesting level and ICVs.

pub mod errno;
pub mod icv;
pub mod icv_record;
pub mod mode;
pub mod participant;
pub mod slot;
pub mod team;
