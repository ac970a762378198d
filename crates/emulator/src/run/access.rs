//! Loads, stores, atomics and block copies, in any address space.

use super::checks::Checks;
use super::frame::{Frame, for_rows};
use super::step::Executor;
use super::windows::Window;
use super::{Trapped, sectors, trap};
use crate::address::{self, PRIVATE};
use crate::code::{Access, Atomic, Order, Reg};
use crate::lanewise::Lanes;
use crate::memory::Kind;
use crate::sanitize::{Atomicity, Effect};

#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(u64)]
pub enum Direction {
    Read,
    Write,
}

/// One lane's access to 1, 2, 4 or 8 bytes.
#[derive(Clone, Copy)]
pub struct Request {
    pub lane: usize,
    pub address: u64,
    pub size: u64,
    pub direction: Direction,
}

impl Request {
    #[inline(always)]
    fn of(at: &Access, frame: Frame<'_>, lane: usize, direction: Direction) -> Self {
        let address = frame.lane(at.pointer, lane).get().wrapping_add(at.offset);
        Self {
            lane,
            address,
            size: at.size.into(),
            direction,
        }
    }

    #[inline(always)]
    fn is_private(&self) -> bool {
        address::aperture(self.address) == PRIVATE
    }

    #[cold]
    pub fn refuse<T>(&self, cause: &str, place: &str) -> Trapped<T> {
        let verb = if self.direction == Direction::Read {
            "read"
        } else {
            "write"
        };
        trap(
            self.lane,
            format!("{cause} {verb} of {} bytes {place}", self.size),
        )
    }
}

#[inline(always)]
pub fn low_bytes(value: u64, size: u64) -> u64 {
    value & !0 >> (64 - 8 * size)
}

/// Calls a method with its access's size as a constant.
macro_rules! with_size {
    ($at:expr, $executor:ident.$method:ident($($argument:expr),*)) => {
        match $at.size {
            1 => $executor.$method::<1>($($argument),*),
            2 => $executor.$method::<2>($($argument),*),
            4 => $executor.$method::<4>($($argument),*),
            _ => $executor.$method::<8>($($argument),*),
        }
    };
}

impl Executor<'_, '_> {
    /// Loads or stores a register, and says whether other threads can reach any of that memory.
    #[inline(always)]
    pub fn transfer(
        &mut self,
        at: &Access,
        register: Reg,
        direction: Direction,
        frame: Frame<'_>,
        mask: u64,
    ) -> Trapped<bool> {
        let first = Request::of(at, frame, mask.trailing_zeros() as usize, direction);
        let mut window = Window::EMPTY;
        let remaining = if first.is_private() {
            self.transfer_private(at, register, first, frame, mask)
        } else if self.machine.detector.is_some() {
            mask
        } else {
            window = self.window(first)?;
            with_size!(
                at,
                self.transfer_within(window, at, register, direction, frame, mask)
            )
        };
        if remaining != 0 {
            with_size!(
                at,
                self.transfer_lanes(at, register, direction, frame, remaining, &mut window)
            )?;
        }
        Ok(self.finish_access(at, window, direction, frame, mask))
    }

    /// The fast way, for rows whose lanes all stay within one window. Returns the lanes that are left.
    #[inline(always)]
    fn transfer_within<const SIZE: u64>(
        &mut self,
        window: Window,
        at: &Access,
        register: Reg,
        direction: Direction,
        frame: Frame<'_>,
        mask: u64,
    ) -> u64 {
        let (mut remaining, mut activity) = (0, self.machine.activity);
        for_rows(
            mask,
            #[inline(always)]
            |row, mask| {
                let (pointers, values) = (frame.row(at.pointer, row), frame.row(register, row));
                let Some(within) = window.row::<SIZE>(pointers, at.offset, mask) else {
                    remaining |= u64::from(mask) << (32 * row);
                    return;
                };
                match direction {
                    Direction::Read => within.read(values),
                    Direction::Write => within.write(
                        values,
                        #[inline(always)]
                        |address, old, new| activity.note_write(address, old, new),
                    ),
                }
            },
        );
        self.machine.activity.fingerprint = activity.fingerprint;
        remaining
    }

    /// The general way, a lane at a time. `last` is set to the last window used.
    #[inline(never)]
    fn transfer_lanes<const SIZE: u64>(
        &mut self,
        at: &Access,
        register: Reg,
        direction: Direction,
        frame: Frame<'_>,
        mask: u64,
        last: &mut Window,
    ) -> Trapped<()> {
        let checks = self.checks(at);
        let checks = checks.as_ref();
        for request in Lanes(mask).map(|lane| Request {
            size: SIZE,
            ..Request::of(at, frame, lane, direction)
        }) {
            let value = frame.lane(register, request.lane);
            match direction {
                Direction::Read => value.set(self.read(request, checks, frame, last)?),
                Direction::Write => self.write(request, value.get(), checks, frame, last)?,
            }
            if at.order != Order::Plain {
                self.synchronise(
                    at,
                    request,
                    if direction == Direction::Read {
                        Atomicity::Load
                    } else {
                        Atomicity::Store
                    },
                );
            }
        }
        Ok(())
    }

    /// Reads for one lane. `window` is tried first, and replaced if another is needed.
    #[inline(always)]
    pub fn read(
        &mut self,
        request: Request,
        checks: Option<&Checks>,
        frame: Frame<'_>,
        window: &mut Window,
    ) -> Trapped<u64> {
        let value = if request.is_private() {
            self.read_private(request, frame)?
        } else {
            self.keep_window(request, window)?
                .read(request.address, request.size)
        };
        if let Some(checks) = checks {
            self.check(checks, request, Effect::Reads)?;
        }
        Ok(value)
    }

    #[inline(always)]
    fn write(
        &mut self,
        request: Request,
        value: u64,
        checks: Option<&Checks>,
        frame: Frame<'_>,
        window: &mut Window,
    ) -> Trapped<()> {
        let mut effect = Effect::Writes;
        if request.is_private() {
            self.write_private(request, value, frame)?;
        } else {
            let old =
                self.keep_window(request, window)?
                    .replace(request.address, request.size, value);
            self.machine
                .activity
                .note_write(request.address, old, value);
            effect = if old == value {
                Effect::Rewrites
            } else {
                effect
            };
        }
        match checks {
            Some(checks) => self.check(checks, request, effect),
            None => Ok(()),
        }
    }

    #[inline(always)]
    fn keep_window<'w>(&mut self, request: Request, window: &'w mut Window) -> Trapped<&'w Window> {
        if !window.holds(request.address, request.size) {
            *window = self.window(request)?;
        }
        Ok(window)
    }

    /// Updates for each lane in turn, and says whether other threads can reach any of that memory.
    pub fn atomic(&mut self, atomic: &Atomic, frame: Frame<'_>, mask: u64) -> Trapped<bool> {
        let (at, mut window) = (&atomic.at, Window::EMPTY);
        let checks = self.checks(at);
        let checks = checks.as_ref();
        let later = !0 << self.machine.vary(self.machine.lanes).unwrap_or(0);
        for lane in Lanes(mask & later).chain(Lanes(mask & !later)) {
            let request = Request::of(at, frame, lane, Direction::Write);
            let (first, second) = (
                frame.lane(atomic.operands[0], lane).get(),
                frame.lane(atomic.operands[1], lane).get(),
            );
            let update = |old: u64| atomic.update.apply([old, first, second]);
            let (old, new) = if request.is_private() {
                let old = self.read_private(request, frame)?;
                self.write_private(request, update(old), frame)?;
                (old, old)
            } else if request.address.is_multiple_of(request.size) {
                self.keep_window(request, &mut window)?.update(
                    request.address,
                    request.size,
                    update,
                )
            } else {
                return request.refuse("misaligned access: atomic", &self.place(request.address));
            };
            self.machine.activity.note_write(request.address, old, new);
            frame.lane(atomic.old, lane).set(old);
            if let Some(checks) = checks {
                let has_failed = atomic.conditional && old != first;
                let (effect, atomicity) = if has_failed {
                    (Effect::Reads, Atomicity::Load)
                } else {
                    (Effect::Writes, Atomicity::Update)
                };
                self.check(
                    checks,
                    Request {
                        direction: if atomic.uses_old {
                            Direction::Read
                        } else {
                            Direction::Write
                        },
                        ..request
                    },
                    effect,
                )?;
                self.synchronise(at, request, atomicity);
            }
        }
        self.machine.counts.atomics += u64::from(mask.count_ones());
        Ok(self.finish_access(at, window, Direction::Read, frame, mask))
    }

    /// Accounts for an access, given the last window that it used, and says whether it used one.
    #[inline(always)]
    fn finish_access(
        &mut self,
        at: &Access,
        window: Window,
        direction: Direction,
        frame: Frame<'_>,
        mask: u64,
    ) -> bool {
        if window.size == 0 {
            return false;
        }
        if at.order != Order::Plain {
            if direction == Direction::Read {
                self.machine
                    .activity
                    .note_poll(frame.first(at.pointer, mask));
                self.machine.activity.polled_host |= window.kind == Kind::Pinned;
            }
            if let Some(detector) = self
                .machine
                .detector
                .as_mut()
                .filter(|_| at.order.acquires() || at.order.releases())
            {
                detector.tick();
            }
        }
        if self.machine.device.options.count_transactions {
            let byte_count = u64::from(at.span) * u64::from(mask.count_ones());
            self.machine
                .counts
                .add_access(sectors::of_access(at, frame, mask), byte_count);
        }
        true
    }

    #[inline(never)]
    pub fn copy(
        &mut self,
        [to, from, length]: [Reg; 3],
        frame: Frame<'_>,
        mask: u64,
    ) -> Trapped<()> {
        let checks = self.checks(&Access::plain(to, 0));
        let checks = checks.as_ref();
        let (mut source, mut destination) = (Window::EMPTY, Window::EMPTY);
        for lane in Lanes(mask) {
            let [to, from, length] =
                [to, from, length].map(|operand| frame.lane(operand, lane).get());
            // Going backwards keeps an overlapping source intact until it has been read.
            for (offset, size) in pieces(to | from, length, to.wrapping_sub(from) < length) {
                let request = |start: u64, direction: Direction| Request {
                    lane,
                    address: start.wrapping_add(offset),
                    size,
                    direction,
                };
                let value =
                    self.read(request(from, Direction::Read), checks, frame, &mut source)?;
                self.write(
                    request(to, Direction::Write),
                    value,
                    checks,
                    frame,
                    &mut destination,
                )?;
            }
        }
        self.count_block(to, length, frame, mask);
        self.count_block(from, length, frame, mask);
        Ok(())
    }

    #[inline(never)]
    pub fn fill(
        &mut self,
        [to, byte, length]: [Reg; 3],
        frame: Frame<'_>,
        mask: u64,
    ) -> Trapped<()> {
        let checks = self.checks(&Access::plain(to, 0));
        let (checks, mut window) = (checks.as_ref(), Window::EMPTY);
        for lane in Lanes(mask) {
            let [to, byte, length] =
                [to, byte, length].map(|operand| frame.lane(operand, lane).get());
            for (offset, size) in pieces(to, length, false) {
                let request = Request {
                    lane,
                    address: to.wrapping_add(offset),
                    size,
                    direction: Direction::Write,
                };
                self.write(
                    request,
                    low_bytes(u64::from_le_bytes([byte as u8; 8]), size),
                    checks,
                    frame,
                    &mut window,
                )?;
            }
        }
        self.count_block(to, length, frame, mask);
        Ok(())
    }

    fn count_block(&mut self, start: Reg, length: Reg, frame: Frame<'_>, mask: u64) {
        if self.machine.device.options.count_transactions {
            let range = |lane: usize| {
                (
                    frame.lane(start, lane).get(),
                    frame.lane(length, lane).get(),
                )
            };
            let byte_count = Lanes(mask).map(|lane| range(lane).1).sum();
            self.machine
                .counts
                .add_access(sectors::count(Lanes(mask).map(range)), byte_count);
        }
    }
}

/// The offsets and sizes of the largest accesses that cover a block, given its addresses or-ed together.
fn pieces(addresses: u64, length: u64, backwards: bool) -> impl Iterator<Item = (u64, u64)> {
    let size = 1 << (addresses | length | 8).trailing_zeros();
    (0..length / size).map(move |index| {
        (
            if backwards {
                length - (index + 1) * size
            } else {
                index * size
            },
            size,
        )
    })
}
