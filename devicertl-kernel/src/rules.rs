//! OpenACC's nesting rules, as types. A kernel names these only in a generic helper function.

use crate::collective::Group;

mod sealed {
    pub trait Sealed {}
}

/// How much parallelism is left to a piece of code.
pub trait Level: sealed::Sealed {
    #[doc(hidden)]
    const GROUP: Group;
}

/// Who chooses how many gangs and workers there are.
pub trait Counts: sealed::Sealed {
    #[doc(hidden)]
    const NAME: &str;
}

macro_rules! markers {
    ($kind:ident: $constant:ident: $type:ty { $($(#[$doc:meta])* $name:ident = $value:expr;)* }) => {$(
        $(#[$doc])*
        pub enum $name {}

        impl sealed::Sealed for $name {}

        impl $kind for $name {
            const $constant: $type = $value;
        }
    )*};
}

markers!(Level: GROUP: Group {
    /// Outside every parallel loop.
    Outermost = Group::Gang;
    /// Inside a gang loop of dimension 3.
    InGang3 = Group::Gang;
    /// Inside a gang loop of dimension 2.
    InGang2 = Group::Gang;
    /// Inside a gang loop of dimension 1.
    InGang = Group::Gang;
    /// Inside a worker loop.
    InWorker = Group::Worker;
    /// Inside a vector loop.
    InVector = Group::Lane;
});

markers!(Counts: NAME: &str {
    /// The launch may fix both counts, so no loop may ask for its own.
    LaunchCounts = "";
    /// Loops may ask for a gang count, and the launch may not fix one.
    OwnGangs = "gangs";
    /// Loops may ask for a worker count, and the launch may not fix one.
    OwnWorkers = "workers";
    /// Both [`OwnGangs`] and [`OwnWorkers`].
    OwnCounts = "gangs workers";
});

/// Which levels a loop has been given so far.
pub trait Stage: sealed::Sealed {
    /// The stage after a worker or vector level.
    type Narrowed: Stage;
}

macro_rules! stages {
    ($($(#[$doc:meta])* $name:ident narrows to $narrowed:ident;)*) => {$(
        $(#[$doc])*
        pub enum $name {}

        impl sealed::Sealed for $name {}

        impl Stage for $name {
            type Narrowed = $narrowed;
        }
    )*};
}

stages! {
    /// A loop that has no level yet.
    Bare narrows to WithinGang;
    /// A loop that is shared within one gang.
    WithinGang narrows to WithinGang;
    /// A loop that is shared among gangs.
    AcrossGangs narrows to AcrossGangs;
    /// A `seq` loop.
    Sequential narrows to Sequential;
}

macro_rules! rules {
    ($($rule:ident for $($holder:ident),+: $message:literal;)*) => {$(
        #[doc = concat!("Without this, ", $message, ".")]
        #[diagnostic::on_unimplemented(message = $message)]
        pub trait $rule: sealed::Sealed {}

        $(impl $rule for $holder {})+
    )*};
}

rules! {
    AllowsGang3 for Outermost:
        "a gang loop of dimension 3 cannot be inside any other parallel loop";
    AllowsGang2 for Outermost, InGang3:
        "a gang loop of dimension 2 cannot be inside a worker or vector loop, or a gang loop of dimension 2 or 1";
    AllowsGang for Outermost, InGang3, InGang2:
        "a gang loop cannot be inside a worker or vector loop, or a gang loop of the same dimension";
    AllowsWorker for Outermost, InGang3, InGang2, InGang:
        "a worker loop cannot be inside a worker or vector loop";
    AllowsVector for Outermost, InGang3, InGang2, InGang, InWorker:
        "a vector loop cannot be inside a vector loop";
    NotSequential for Bare, WithinGang, AcrossGangs:
        "a `seq` loop cannot also be a gang, worker or vector loop";
    AllowsSeq for Bare:
        "a gang, worker or vector loop cannot also be `seq`";
    AllowsGangCount for OwnGangs, OwnCounts:
        "a loop cannot ask for a gang count, since the launch may fix one; take a `Grid<OwnGangs>`";
    AllowsWorkerCount for OwnWorkers, OwnCounts:
        "a loop cannot ask for a worker count, since the launch may fix one; take a `Grid<OwnWorkers>`";
    StaysInGang for Bare, WithinGang, Sequential:
        "a gang loop's result is not known inside the kernel; use `reduce_into` or `scan_across`";
}
