//! The functions that NVIDIA's driver supplies to kernels.

use super::access::{Direction, Request};
use super::frame::Frame;
use super::printf::{self, Arguments};
use super::step::Executor;
use super::windows::Window;
use super::{Trapped, trap};
use crate::code::{Reg, Service};
use crate::lanewise::Lanes;
use crate::memory::{self, Kind};

/// One lane's view of memory, and its place in a buffer of variadic arguments.
struct Reader<'r, 'e, 'm> {
    executor: &'r mut Executor<'e, 'm>,
    frame: Frame<'r>,
    lane: usize,
    next: u64,
}

impl Reader<'_, '_, '_> {
    fn read(&mut self, address: u64, size: u64) -> Trapped<u64> {
        let mut window = Window::EMPTY;
        self.executor.read(
            Request {
                lane: self.lane,
                address,
                size,
                direction: Direction::Read,
            },
            None,
            self.frame,
            &mut window,
        )
    }
}

impl Arguments for Reader<'_, '_, '_> {
    fn next(&mut self, size: u64) -> Trapped<u64> {
        self.next = self.next.wrapping_add(2 * size - 1) & !(size - 1);
        self.read(self.next.wrapping_sub(size), size)
    }

    fn string(&mut self, address: u64, limit: usize) -> Trapped<Vec<u8>> {
        let bytes = (address..)
            .take(limit)
            .map(|address| self.read(address, 1).map(|byte| byte as u8));
        bytes.take_while(|byte| !matches!(byte, Ok(0))).collect()
    }
}

impl Executor<'_, '_> {
    pub fn service(
        &mut self,
        service: Service,
        result: Reg,
        arguments: [Reg; 3],
        frame: Frame<'_>,
        mask: u64,
    ) -> Trapped<()> {
        for lane in Lanes(mask) {
            let [a, b, c] = arguments.map(|argument| frame.lane(argument, lane).get());
            let mut reader = Reader {
                executor: self,
                frame,
                lane,
                next: b,
            };
            let value = match service {
                Service::Malloc => self.malloc(a),
                Service::Free => self.free(a, lane).map(|()| 0)?,
                Service::Printf => {
                    let (text, count) =
                        printf::format(&reader.string(a, usize::MAX)?, &mut reader)?;
                    // As on a GPU, a kernel cannot tell that its output was lost.
                    let _ = self.machine.output.write_all(&text);
                    count
                }
                Service::AssertFail => {
                    let (condition, file) =
                        (reader.string(a, usize::MAX)?, reader.string(b, usize::MAX)?);
                    let [condition, file] =
                        [&condition, &file].map(|text| String::from_utf8_lossy(text));
                    return trap(lane, format!("{file}:{c}: assertion `{condition}` failed"));
                }
            };
            frame.lane(result, lane).set(value);
        }
        Ok(())
    }

    fn malloc(&mut self, size: u64) -> u64 {
        self.machine.counts.heap_calls += 1;
        let device = &mut *self.machine.device;
        let fits = size <= device.heap_limit.saturating_sub(device.heap_used);
        let address = fits.then(|| memory::allocate(size, Kind::Heap)).flatten();
        let Some(address) = address else { return 0 };
        device.heap_used += size;
        if let Some(detector) = &mut self.machine.detector {
            detector.recycle(address, size);
        }
        address
    }

    fn free(&mut self, address: u64, lane: usize) -> Trapped<()> {
        self.machine.counts.heap_calls += 1;
        // SAFETY: the device runs one kernel at a time, whose windows are forgotten after this.
        match unsafe { memory::free_if(address, |kind| kind == Kind::Heap) } {
            Some(region) => {
                self.machine.device.heap_used =
                    self.machine.device.heap_used.saturating_sub(region.size)
            }
            None if address == 0 => {}
            None => {
                return trap(
                    lane,
                    format!("free of {address:#x}, which is not a live allocation of malloc"),
                );
            }
        }
        Ok(())
    }
}
