//! A launch: its arguments, checked against the kernel's signature, and its shape.

use std::{marker::PhantomData, ptr};

use anyhow::{Context, Result, bail, ensure};
use bytemuck::bytes_of;
use shared_types::session::Grid;

use super::{Buffer, Element, Session, library::Signature};
use crate::Arch;

const MAX_THREADS: u32 = 1024;
const DEFAULT_THREADS: u32 = 256;
const DEFAULT_GANGS: u32 = 256;
/// Enough to fill any GPU many times over; beyond it, threads take several iterations each.
const MOST_GANGS_FOR_TRIPS: usize = 1 << 16;
/// Scratch beyond this goes on the data-sharing stack. Every GPU has 48 KiB of shared memory.
const SHARED_SCRATCH: usize = 40 << 10;
const MAX_SCRATCH: usize = 1 << 30;
/// The type of the parameter that the host supplies by itself, and the words of zeros it is.
const QUEUE: (&str, [u64; 6]) = ("Queue", [0; 6]);

/// A kernel's argument: a number, `&Buffer`, `&mut Buffer` or [`Scratch`].
pub struct Argument<'a> {
    /// The type that the kernel must have for it.
    type_name: String,
    session: Option<&'a Session>,
    words: [u64; 2],
    /// The bytes that it needs in each gang, if it is scratch.
    scratch: Option<usize>,
}

/// Asks for this many elements, all zero, for each gang.
pub struct Scratch<E>(usize, PhantomData<E>);

impl<E> Scratch<E> {
    pub fn new(len: usize) -> Self {
        Self(len, PhantomData)
    }
}

impl<E: Element> From<E> for Argument<'_> {
    fn from(number: E) -> Self {
        let mut bits = [0; 8];
        bits[..size_of::<E>()].copy_from_slice(bytes_of(&number));
        let words = [0, u64::from_le_bytes(bits)];
        Self {
            type_name: E::NAME.into(),
            session: None,
            words,
            scratch: None,
        }
    }
}

impl<E: Element> From<Scratch<E>> for Argument<'_> {
    fn from(Scratch(len, _): Scratch<E>) -> Self {
        let type_name = format!("Scratch<{}>", E::NAME);
        let scratch = Some(len.saturating_mul(size_of::<E>()));
        Self {
            type_name,
            session: None,
            words: [0, len as u64],
            scratch,
        }
    }
}

impl<'a, E: Element> From<&'a Buffer<'_, E>> for Argument<'a> {
    fn from(buffer: &'a Buffer<E>) -> Self {
        Self {
            type_name: format!("&[{}]", E::NAME),
            session: Some(buffer.session),
            words: [buffer.address, buffer.len() as u64],
            scratch: None,
        }
    }
}

impl<'a, E: Element> From<&'a mut Buffer<'_, E>> for Argument<'a> {
    fn from(buffer: &'a mut Buffer<E>) -> Self {
        Self {
            type_name: format!("Out<{}>", E::NAME),
            ..Self::from(&*buffer)
        }
    }
}

/// A launch being described. It holds its buffers' borrows, so none is both read-only and written.
#[must_use = "nothing runs until `run` is called"]
pub struct Launch<'a> {
    session: &'a Session,
    name: &'a str,
    arguments: Vec<Argument<'a>>,
    gangs: Option<[u32; 3]>,
    workers: Option<u32>,
    vector_length: Option<u32>,
    trips: Option<usize>,
}

impl<'a> Launch<'a> {
    pub(super) fn new(session: &'a Session, name: &'a str) -> Self {
        let (gangs, workers, vector_length, trips) = (None, None, None, None);
        Self {
            session,
            name,
            arguments: Vec::new(),
            gangs,
            workers,
            vector_length,
            trips,
        }
    }

    /// Gives the next argument. A `Queue` parameter takes none.
    pub fn arg(mut self, argument: impl Into<Argument<'a>>) -> Self {
        self.arguments.push(argument.into());
        self
    }

    pub fn gangs(self, count: u32) -> Self {
        self.gangs_3d([count, 1, 1])
    }

    /// The gang counts along dimensions 1, 2 and 3.
    pub fn gangs_3d(self, counts: [u32; 3]) -> Self {
        Self {
            gangs: Some(counts),
            ..self
        }
    }

    /// The workers in each gang. The default makes 256 threads.
    pub fn workers(self, count: u32) -> Self {
        Self {
            workers: Some(count),
            ..self
        }
    }

    /// The lanes of each worker that vector loops use. The default is all of them.
    pub fn vector(self, length: u32) -> Self {
        Self {
            vector_length: Some(length),
            ..self
        }
    }

    /// Unless the gangs are given, launches enough for each lane to have one of `count` iterations.
    pub fn trips(self, count: usize) -> Self {
        Self {
            trips: Some(count),
            ..self
        }
    }

    /// Runs the kernel and waits for it to end.
    pub fn run(self) -> Result<()> {
        self.attempt()
            .with_context(|| format!("kernel `{}`", self.name))
    }

    fn attempt(&self) -> Result<()> {
        let kernels = &self.session.signatures;
        let Some(signature) = kernels.iter().find(|kernel| kernel.name == self.name) else {
            let names: Vec<&str> = kernels.iter().map(|kernel| kernel.name).collect();
            bail!("no such kernel; there are {}", names.join(", "));
        };
        self.check_arguments(signature)?;
        let (grid, vector_length) = self.choose_grid(signature, self.session.device().arch())?;
        let (mut given, mut queues) = (self.arguments.iter(), Vec::new());
        let (mut words, mut shared_memory) = (Vec::new(), 0);
        for &(name, type_name) in &signature.parameters {
            if type_name == QUEUE.0 {
                words.push([queues.push_mut(self.session.upload(&QUEUE.1)?).address, 0]);
                continue;
            }
            let argument = given.next().context("too few arguments")?;
            let [address, _] = words.push_mut(argument.words);
            if let Some(size) = argument.scratch {
                ensure!(
                    size <= MAX_SCRATCH,
                    "the scratch `{name}` is larger than {MAX_SCRATCH} bytes"
                );
                if shared_memory + size <= SHARED_SCRATCH {
                    *address = shared_memory as u64 + 1;
                    shared_memory += size.next_multiple_of(8);
                }
            }
        }
        // As image.c has them.
        let name = format!(
            "{}_{}",
            if vector_length.is_some() {
                "short"
            } else {
                "warp"
            },
            self.name
        );
        let arguments = [&[vector_length.unwrap_or(0).into()], words.as_flattened()].concat();
        let grid = Grid {
            shared_size: shared_memory as u32,
            ..grid
        };
        // SAFETY: each argument has its parameter's type, and each buffer is borrowed from this session.
        unsafe { self.session.launch(&name, grid, &arguments) }
    }

    fn check_arguments(&self, signature: &Signature) -> Result<()> {
        let mut wanted = signature.parameters.clone();
        wanted.retain(|&(_, type_name)| type_name != QUEUE.0);
        let list: Vec<String> = wanted
            .iter()
            .map(|(name, type_name)| format!("{name}: {type_name}"))
            .collect();
        let (takes, given) = (wanted.len(), self.arguments.len());
        ensure!(
            takes == given,
            "it takes {takes} arguments ({}), but was given {given}",
            list.join(", ")
        );
        for (&(name, wanted), argument) in wanted.iter().zip(&self.arguments) {
            let given = &argument.type_name;
            ensure!(
                wanted == given,
                "`{name}` is {wanted}, but was given {given}"
            );
            let is_here = argument
                .session
                .is_none_or(|owner| ptr::eq(owner, self.session));
            ensure!(is_here, "`{name}` was given a buffer of another session");
        }
        Ok(())
    }

    /// With no shared memory yet, and the vector length if that is not a whole warp.
    fn choose_grid(&self, signature: &Signature, arch: Arch) -> Result<(Grid, Option<u32>)> {
        for (what, is_fixed) in [
            ("gangs", self.gangs.is_some()),
            ("workers", self.workers.is_some()),
        ] {
            let clashes = is_fixed && signature.own_counts.contains(what);
            ensure!(
                !clashes,
                "its loops choose their own number of {what}, so the launch cannot fix it"
            );
        }
        let within = |what: &str, count: u32, most: u32| {
            ensure!(
                (1..=most).contains(&count),
                "{arch} allows 1 to {most} {what}, not {count}"
            );
            Ok(count)
        };
        let warp = arch.warp_size();
        let lanes = within(
            "lanes in a vector",
            self.vector_length.unwrap_or(warp),
            warp,
        )?;
        let workers = within(
            "workers",
            self.workers.unwrap_or(DEFAULT_THREADS / warp),
            MAX_THREADS / warp,
        )?;
        let threads = workers * warp;
        let covering = |trips: usize| {
            trips
                .div_ceil((workers * lanes) as usize)
                .clamp(1, MOST_GANGS_FOR_TRIPS) as u32
        };
        let [x, y, z] = self
            .gangs
            .unwrap_or([self.trips.map_or(DEFAULT_GANGS, covering), 1, 1]);
        // AMD counts a dimension's threads in 32 bits, and kernels so count all the gangs.
        within("gangs of this size in dimension 1", x, u32::MAX / threads)?;
        within(
            "gangs in dimension 2",
            y,
            (u32::MAX / x).min(u16::MAX.into()),
        )?;
        within(
            "gangs in dimension 3",
            z,
            (u32::MAX / x / y).min(u16::MAX.into()),
        )?;
        Ok((
            Grid {
                teams: [x, y, z],
                thread_count: threads,
                shared_size: 0,
            },
            (lanes != warp).then_some(lanes),
        ))
    }
}
