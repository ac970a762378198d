//! A thread or team among those that share work.

/// One of `count` threads or teams.
#[derive(Clone, Copy, Debug)]
pub struct Participant {
    pub index: u32,
    pub count: u32,
}

impl Participant {
    pub const WHOLE: Self = Self { index: 0, count: 1 };
}
