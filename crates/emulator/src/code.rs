//! The decoded form of a module: operations on warp-wide registers of 64 bits a lane.
//!
//! Integers are held zero-extended and floats as their bits. Aggregates, vectors and wider integers
//! take several registers. Blocks are laid out so that the only backward jumps are
//! [`Op::Latch`]es, and diverged lanes reconverge when the hindmost always run first.

use crate::lanewise::{Lanewise, Row, Wide};
use std::sync::Arc;

/// A register of the current frame, or a constant of the module.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Reg(pub u32);

impl Reg {
    pub const CONSTANT: u32 = 1 << 31;
    /// The first constant of every module.
    pub const ZERO: Self = Self(Self::CONSTANT);
    /// The generic address of the top of the lane's stack. Parameters follow it.
    pub const STACK: Self = Self(0);

    pub fn is_constant(self) -> bool {
        self.0 & Self::CONSTANT != 0
    }

    pub fn index(self) -> usize {
        (self.0 & !Self::CONSTANT) as usize
    }
}

/// A value that the hardware supplies. A number is an axis.
#[derive(Clone, Copy, Debug)]
pub enum Query {
    Thread(u8),
    Threads(u8),
    Team(u8),
    Teams(u8),
    Lane,
    Warp,
    Unit,
    /// How many kernels the device has started.
    Launch,
    ActiveMask,
    Clock,
    DynamicSharedSize,
    Arguments,
    ImplicitArguments,
    DispatchPacket,
    /// The number by which AMD's tables of shared variables know the running kernel.
    SharedTableRow,
}

/// What an access or fence orders.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Order {
    Plain,
    Volatile,
    Relaxed,
    Acquire,
    Release,
    AcquireRelease,
}

impl Order {
    pub fn acquires(self) -> bool {
        matches!(self, Self::Acquire | Self::AcquireRelease)
    }

    pub fn releases(self) -> bool {
        matches!(self, Self::Release | Self::AcquireRelease)
    }
}

/// The threads with which an atomic or fence synchronises.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Scope {
    Thread,
    Warp,
    Team,
    Device,
}

/// An access to 1, 2, 4 or 8 bytes at the generic address `pointer + offset`.
#[derive(Clone, Copy, Debug)]
pub struct Access {
    pub pointer: Reg,
    pub offset: u64,
    pub size: u8,
    pub alignment: u8,
    /// The bytes whose transactions this access counts: the first piece of a value counts them all.
    pub span: u16,
    pub order: Order,
    pub scope: Scope,
    /// Whether the optimiser may have moved it to where its value goes unused.
    pub is_speculative: bool,
}

/// A branch to a block, with the moves that set its phis.
#[derive(Debug)]
pub struct Edge {
    pub target: u32,
    /// The instructions that the target block counts for.
    pub cost: u32,
    /// Destination and source, in order.
    pub moves: Box<[(Reg, Reg)]>,
}

pub struct Switch {
    pub value: Reg,
    /// Sorted values, each with the index of its edge. Any other value takes edge 0.
    pub cases: Box<[(u64, u32)]>,
    pub edges: Box<[Edge]>,
}

pub struct Call {
    pub callee: Reg,
    pub arguments: Box<[Reg]>,
    pub results: Box<[Reg]>,
    /// The registers of the calling function. The callee's frame starts after them.
    pub frame: u32,
}

/// Replaces memory by `update(old, operands...)` and gives the old value.
pub struct Atomic {
    pub old: Reg,
    pub at: Access,
    pub update: Lanewise,
    pub operands: [Reg; 2],
    /// A compare-and-exchange writes only if the old value equals its first operand.
    pub conditional: bool,
    /// False for an exchange that serves only as a store.
    pub uses_old: bool,
}

/// An integer operation on up to 128 bits, held as low and high halves.
pub struct WideMap {
    pub function: Wide,
    pub bits: u64,
    pub result: [Reg; 2],
    pub arguments: [[Reg; 2]; 3],
}

/// What the lanes of a warp do together.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Exchange {
    /// Nothing but meet, which orders their accesses.
    Sync,
    /// The mask of lanes whose value is not zero.
    Ballot,
    /// The mask of lanes whose value equals the caller's.
    Match,
    /// The value of the source lane; garbage if it takes no part.
    Read,
    /// The value of the source lane; zero if it takes no part.
    ReadOrZero,
}

#[derive(Clone, Copy, Debug)]
pub struct Collective {
    pub exchange: Exchange,
    /// The lanes to wait for; without it, the active lanes take part.
    pub members: Option<Reg>,
    pub result: Reg,
    pub value: Reg,
    pub source: Reg,
}

/// A function that NVIDIA's driver supplies.
#[derive(Clone, Copy, Debug)]
pub enum Service {
    Printf,
    Malloc,
    Free,
    AssertFail,
}

pub enum Op {
    Map {
        function: Lanewise,
        result: Reg,
        arguments: [Reg; 3],
    },
    WideMap(Box<WideMap>),
    Query {
        result: Reg,
        query: Query,
    },
    Load {
        result: Reg,
        at: Access,
    },
    Store {
        value: Reg,
        at: Access,
    },
    Atomic(Box<Atomic>),
    Fence {
        order: Order,
        scope: Scope,
    },
    /// `memmove` between generic addresses.
    Copy {
        to: Reg,
        from: Reg,
        length: Reg,
    },
    Fill {
        to: Reg,
        byte: Reg,
        length: Reg,
    },
    /// Takes bytes from the stack and gives their generic address.
    Alloca {
        result: Reg,
        size: Reg,
        alignment: u32,
        /// Whether its size is known only at run time, so that no linker can have counted it.
        is_dynamic: bool,
    },
    Jump(Edge),
    /// The edges for false and for true.
    Branch {
        condition: Reg,
        edges: Box<[Edge; 2]>,
    },
    Switch(Box<Switch>),
    /// The end of a loop, through which every next iteration goes.
    Latch {
        header: u32,
    },
    Call(Box<Call>),
    Return(Box<[Reg]>),
    /// Waits for `threads` threads, or for the whole team if that is zero.
    Barrier {
        id: Reg,
        threads: Reg,
        aligned: bool,
    },
    Collective(Collective),
    Service {
        service: Service,
        result: Reg,
        arguments: [Reg; 3],
    },
    Sleep,
    Exit,
    /// Stops the kernel with this cause.
    Fail(Box<str>),
}

impl Op {
    /// The branches that leave this operation.
    pub fn edges_mut(&mut self) -> &mut [Edge] {
        match self {
            Self::Jump(edge) => std::slice::from_mut(edge),
            Self::Branch { edges, .. } => &mut edges[..],
            Self::Switch(switch) => &mut switch.edges,
            _ => &mut [],
        }
    }

    /// Visits every register that the operation reads or writes.
    pub fn for_each_register(&mut self, mut visit: impl FnMut(&mut Reg)) {
        for (to, from) in self.edges_mut().iter_mut().flat_map(|edge| &mut edge.moves) {
            visit(to);
            visit(from);
        }
        match self {
            Self::Map {
                result, arguments, ..
            }
            | Self::Service {
                result, arguments, ..
            } => {
                arguments.iter_mut().chain([result]).for_each(visit);
            }
            Self::WideMap(map) => map
                .arguments
                .iter_mut()
                .flatten()
                .chain(&mut map.result)
                .for_each(visit),
            Self::Query { result: only, .. }
            | Self::Branch {
                condition: only, ..
            } => visit(only),
            Self::Load { result: value, at } | Self::Store { value, at } => {
                [value, &mut at.pointer].into_iter().for_each(visit);
            }
            Self::Atomic(atomic) => {
                let others = [&mut atomic.old, &mut atomic.at.pointer];
                atomic.operands.iter_mut().chain(others).for_each(visit);
            }
            Self::Copy { to, from, length }
            | Self::Fill {
                to,
                byte: from,
                length,
            } => {
                [to, from, length].into_iter().for_each(visit);
            }
            Self::Alloca {
                result: a, size: b, ..
            }
            | Self::Barrier {
                id: a, threads: b, ..
            } => {
                [a, b].into_iter().for_each(visit);
            }
            Self::Switch(switch) => visit(&mut switch.value),
            Self::Call(call) => {
                let values = call.arguments.iter_mut().chain(&mut call.results);
                values.chain([&mut call.callee]).for_each(visit);
            }
            Self::Return(values) => values.iter_mut().for_each(visit),
            Self::Collective(Collective {
                members,
                result,
                value,
                source,
                ..
            }) => {
                members
                    .iter_mut()
                    .chain([result, value, source])
                    .for_each(visit);
            }
            Self::Fence { .. }
            | Self::Jump(_)
            | Self::Latch { .. }
            | Self::Sleep
            | Self::Exit
            | Self::Fail(_) => {}
        }
    }
}

pub struct Function {
    pub name: Box<str>,
    pub entry: u32,
    /// The instructions that the entry block counts for.
    pub cost: u32,
    pub parameters: u32,
    pub registers: u32,
}

/// A line of source. Line 0 is unknown.
#[derive(Clone, Copy, Default)]
pub struct Location {
    pub file: u32,
    pub line: u32,
}

pub struct SharedVariable {
    pub name: Arc<str>,
    pub offset: u64,
    pub size: u64,
}

#[derive(Default)]
pub struct Program {
    pub ops: Vec<Op>,
    /// One for each operation.
    pub locations: Vec<Location>,
    pub files: Vec<Box<str>>,
    /// In the order of their entries.
    pub functions: Vec<Function>,
    /// Each constant, repeated for every lane.
    pub constants: Vec<Row>,
    /// In the order of their offsets.
    pub shared: Vec<SharedVariable>,
    /// Where dynamic shared memory starts.
    pub shared_size: u64,
}

impl Program {
    /// Names the function and, if known, the source line of an operation.
    pub fn describe(&self, pc: u32) -> String {
        let index = self
            .functions
            .partition_point(|function| function.entry <= pc);
        let name = rustc_demangle::demangle(&self.functions[index - 1].name);
        match self.locations[pc as usize] {
            Location { line: 0, .. } => format!("{name:#}"),
            Location { file, line } => format!("{}:{line} in {name:#}", self.files[file as usize]),
        }
    }
}
