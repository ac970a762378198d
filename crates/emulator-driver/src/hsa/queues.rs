//! Signals, and queues whose packets run when their doorbell is rung.

use super::agents::FIRST_GPU_AGENT;
use super::{OUT_OF_RESOURCES, SUCCESS, Status};
use crate::answer;
use crate::image::Entry;
use crate::platform::{PLATFORM, fail, lock};
use emulator::memory::{self, Kind};
use emulator::{Launch, StackLimit};
use std::ffi::c_void;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Condvar, Mutex};

const PACKET_SIZE: u64 = 64;
const KERNEL_DISPATCH: u16 = 2;
const BARRIER_AND: u16 = 3;

type Callback = unsafe extern "C" fn(value: i64, data: usize) -> bool;
/// A callback that waits for a signal, with its data.
type Waiter = (Condition, Callback, usize);

#[derive(Clone, Copy)]
struct Condition {
    /// Equal, not equal, less, or not less.
    relation: u32,
    operand: i64,
}

impl Condition {
    fn holds(self, value: i64) -> bool {
        match self.relation {
            0 => value == self.operand,
            1 => value != self.operand,
            2 => value < self.operand,
            _ => value >= self.operand,
        }
    }
}

#[derive(Default)]
pub struct Signal {
    /// The value, and the callbacks that wait for it.
    state: Mutex<(i64, Vec<Waiter>)>,
    changed: Condvar,
    /// The queue whose doorbell this is.
    queue: Option<*const Queue>,
}

impl Signal {
    /// Changes the value, and runs the callbacks that waited for that.
    fn update(&self, change: impl FnOnce(i64) -> i64) {
        let mut state = lock(&self.state);
        let value = change(state.0);
        state.0 = value;
        let due: Vec<_> = state
            .1
            .extract_if(.., |(condition, ..)| condition.holds(value))
            .collect();
        self.changed.notify_all();
        drop(state);
        for waiter @ (_, callback, data) in due {
            // SAFETY: the host registered this callback with this data.
            if unsafe { callback(value, data) } {
                lock(&self.state).1.push(waiter);
            }
        }
    }

    pub fn subtract(&self, amount: i64) {
        self.update(|value| value - amount);
    }

    fn wait(&self, condition: Condition) -> i64 {
        self.changed
            .wait_while(lock(&self.state), |state| !condition.holds(state.0))
            .expect("no thread panics holding it")
            .0
    }

    pub fn wait_for_zero(&self) {
        self.wait(Condition {
            relation: 0,
            operand: 0,
        });
    }
}

/// The public `hsa_queue_t`, then this driver's own fields.
#[repr(C)]
pub struct Queue {
    kind: u32,
    features: u32,
    packets: u64,
    doorbell: Box<Signal>,
    size: u32,
    id: u64,
    write_index: AtomicU64,
    read_index: Mutex<u64>,
    device: usize,
}

#[repr(C)]
struct Dispatch<'a> {
    header: [u16; 2],
    threads: [u16; 3],
    work_items: [u32; 3],
    private_size: u32,
    shared_size: u32,
    entry: &'a Entry,
    arguments: u64,
}

impl Queue {
    /// Runs the packets up to the one at `last`.
    ///
    /// # Safety
    /// Those packets must have been written, with live handles in them.
    unsafe fn run_through(&self, last: u64) {
        let mut next = lock(&self.read_index);
        while *next <= last {
            let packet = self.packets + *next % u64::from(self.size) * PACKET_SIZE;
            // SAFETY: every packet starts with its type and ends with its completion signal; a barrier's
            // five dependencies follow its first word.
            unsafe {
                let signal = |word: usize| (packet as *const Option<&Signal>).add(word).read();
                match (packet as *const u16).read() & 0xff {
                    KERNEL_DISPATCH => self.dispatch(&*(packet as *const Dispatch<'_>)),
                    BARRIER_AND => (1..=5).filter_map(signal).for_each(Signal::wait_for_zero),
                    other => fail(format!("unsupported type of queue packet: {other}")),
                }
                signal(7).inspect(|completion| completion.subtract(1));
            }
            *next += 1;
        }
    }

    fn dispatch(&self, packet: &Dispatch<'_>) {
        let threads = packet.threads.map(u32::from);
        let launch = Launch {
            teams: std::array::from_fn(|axis| {
                packet.work_items[axis].div_ceil(threads[axis].max(1))
            }),
            threads,
            dynamic_shared_size: packet
                .shared_size
                .saturating_sub(packet.entry.segment_sizes[0]),
            arguments: packet.arguments,
            dispatch_packet: std::ptr::from_ref(packet) as u64,
            stack_limit: StackLimit {
                bytes: packet.private_size.into(),
                origin: "the dispatch packet's private_segment_size",
            },
            has_bounded_stack: packet.entry.stack_bound.is_some(),
        };
        PLATFORM.launch(self.device, packet.entry, &launch);
    }
}

driver_functions! {
    fn hsa_signal_create(value: i64, _count: u32, _consumers: *const u64, signal: *mut *mut Signal) -> Status {
        answer(signal, Box::into_raw(Box::new(Signal { state: Mutex::new((value, Vec::new())), ..Signal::default() })))
    }
    fn hsa_amd_signal_create(value: i64, count: u32, consumers: *const u64, _attributes: u64, signal: *mut *mut Signal) -> Status {
        hsa_signal_create(value, count, consumers, signal)
    }
    fn hsa_signal_destroy(signal: *mut Signal) -> Status {
        drop(Box::from_raw(signal));
        SUCCESS
    }
    fn hsa_signal_load_scacquire(signal: &Signal) -> i64 { lock(&signal.state).0 }
    fn hsa_signal_store_screlease(signal: &Signal, value: i64) {
        match signal.queue {
            Some(queue) => (*queue).run_through(value as u64),
            None => signal.update(|_| value),
        }
    }
    fn hsa_signal_store_relaxed(signal: &Signal, value: i64) { hsa_signal_store_screlease(signal, value) }
    fn hsa_signal_subtract_screlease(signal: &Signal, amount: i64) { signal.subtract(amount) }
    fn hsa_signal_wait_scacquire(signal: &Signal, relation: u32, operand: i64) -> i64 { signal.wait(Condition { relation, operand }) }
    fn hsa_amd_signal_async_handler(signal: &Signal, relation: u32, operand: i64, callback: Callback, data: usize) -> Status {
        lock(&signal.state).1.push((Condition { relation, operand }, callback, data));
        signal.update(|value| value);
        SUCCESS
    }

    fn hsa_queue_create(
        agent: u64, size: u32, kind: u32, _on_error: *const c_void, _data: *const c_void,
        _private_size: u32, _shared_size: u32, created: *mut *mut Queue,
    ) -> Status {
        let Some(packets) = memory::allocate(u64::from(size) * PACKET_SIZE, Kind::Constant) else { return OUT_OF_RESOURCES };
        let queue = Box::into_raw(Box::new(Queue {
            kind,
            features: 1,
            packets,
            doorbell: Box::default(),
            size,
            id: packets,
            write_index: AtomicU64::new(0),
            read_index: Mutex::new(0),
            device: (agent - FIRST_GPU_AGENT) as usize,
        }));
        (*queue).doorbell.queue = Some(queue);
        answer(created, queue)
    }
    fn hsa_queue_destroy(queue: *mut Queue) -> Status {
        memory::free(Box::from_raw(queue).packets);
        SUCCESS
    }
    fn hsa_queue_load_read_index_scacquire(queue: &Queue) -> u64 { *lock(&queue.read_index) }
    fn hsa_queue_add_write_index_relaxed(queue: &Queue, count: u64) -> u64 { queue.write_index.fetch_add(count, Ordering::Relaxed) }
}
