//! Requests to the host, through the RPC server that libomptarget runs.
//!
//! A port is a packet in host memory and two mailbox bits. The device owns the packet while the
//! bits are equal, and hands it over by flipping its own.

use crate::Target;
use crate::hardware::target::Stream;
use crate::hardware::{environment, primitives, warp};
use core::ffi::{c_char, c_void};
use core::sync::atomic::Ordering::{Acquire, Relaxed, Release, SeqCst};
use core::sync::atomic::{AtomicU32, fence};
use static_assertions::const_assert_eq;

const PACKET_WORDS: usize = 8;
const PRINTF_TO_OUTPUT: u32 = (b'c' as u32) << 24 | 24;
const PRINTF_TO_ERROR: u32 = (b'c' as u32) << 24 | 25;
const HOST_CALL: u32 = (b'o' as u32) << 24;

#[repr(C)]
struct Header {
    lanes: u64,
    opcode: u32,
}

/// Filled in by the host when it loads an image that has this symbol.
#[repr(C)]
pub struct Client {
    port_count: u32,
    inbox: *const AtomicU32,
    outbox: *const AtomicU32,
    headers: *mut Header,
    /// One for each lane of each port.
    packets: *mut [u64; PACKET_WORDS],
    busy: [AtomicU32; 128],
}
const_assert_eq!(size_of::<Client>(), 552);

unsafe extern "C" {
    static mut __llvm_rpc_client: Client;
}

/// A port that one thread holds, speaking as lane 0.
struct Port<T> {
    index: u32,
    sent: u32,
    /// Whether the packet holds a reply, which the host waits to get back.
    holds_reply: bool,
    target: core::marker::PhantomData<T>,
}

/// libomptarget serves only the client of the image that it loaded last, which the host library
/// names to the others.
#[inline]
fn client() -> &'static Client {
    let client = match environment::get_image_record().served_rpc_client {
        0 => &raw const __llvm_rpc_client,
        address => address as *const Client,
    };
    // SAFETY: the host writes it before any kernel runs.
    unsafe { &*client }
}

impl<T: Target> Port<T> {
    /// # Safety
    /// No other lane of the caller's warp may hold a port.
    unsafe fn open(opcode: u32) -> Self {
        primitives::request_rpc_server();
        let mut port = Self {
            index: 0,
            sent: 0,
            holds_reply: false,
            target: core::marker::PhantomData,
        };
        loop {
            let (word, bit) = port.busy_bit();
            if word.fetch_or(bit, Relaxed) & bit == 0 {
                fence(Acquire);
                port.sent = port.outbox().load(SeqCst);
                if port.inbox().load(SeqCst) == port.sent {
                    client()
                        .headers
                        .add(port.index as usize)
                        .write(Header { lanes: 1, opcode });
                    return port;
                }
                word.fetch_and(!bit, Relaxed);
            }
            port.index = if port.index + 1 < client().port_count {
                port.index + 1
            } else {
                0
            };
        }
    }

    fn busy_bit(&self) -> (&'static AtomicU32, u32) {
        let busy = &client().busy;
        (
            &busy[(self.index / u32::BITS) as usize % busy.len()],
            1 << (self.index % u32::BITS),
        )
    }

    fn inbox(&self) -> &AtomicU32 {
        // SAFETY: the index is below the port count.
        unsafe { &*client().inbox.add(self.index as usize) }
    }

    fn outbox(&self) -> &AtomicU32 {
        // SAFETY: the index is below the port count.
        unsafe { &*client().outbox.add(self.index as usize) }
    }

    fn hand_over(&mut self) {
        self.sent ^= 1;
        self.outbox().store(self.sent, SeqCst);
    }

    fn await_packet(&self) -> *mut [u64; PACKET_WORDS] {
        while self.inbox().load(SeqCst) != self.sent {
            T::pause();
        }
        client()
            .packets
            .wrapping_add((self.index * T::warp_size()) as usize)
    }

    /// The first two words of the host's next reply.
    fn receive(&mut self) -> [u64; 2] {
        if core::mem::replace(&mut self.holds_reply, true) {
            self.hand_over();
        }
        // SAFETY: the device owns the packet.
        unsafe { self.await_packet().cast::<[u64; 2]>().read() }
    }

    /// Sends `word`, then `length` bytes, in as many packets as they need.
    ///
    /// # Safety
    /// `bytes` must be readable for that length.
    unsafe fn send(&mut self, word: u64, bytes: *const u8, length: usize) {
        self.holds_reply = false;
        let mut packet = self.await_packet();
        (*packet)[0] = word;
        for index in 0..length {
            let position = (size_of::<u64>() + index) % size_of::<[u64; PACKET_WORDS]>();
            if position == 0 {
                self.hand_over();
                packet = self.await_packet();
            }
            *packet.cast::<u8>().add(position) = *bytes.add(index);
        }
        self.hand_over();
    }

    fn close(self) {
        let (word, bit) = self.busy_bit();
        fence(Release);
        word.fetch_and(!bit, Relaxed);
    }
}

/// The length of a C string. `CStr` would call `strlen`, which a GPU may not have.
///
/// # Safety
/// `text` must be a C string.
#[inline]
pub unsafe fn text_length(text: *const c_char) -> usize {
    (0..)
        .take_while(|&index| text.add(index).read_volatile() != 0)
        .count()
}

/// Has the host format and print.
///
/// # Safety
/// `format` must be a C string and `arguments` its values, packed at 4-byte alignment.
#[inline(never)]
#[unsafe(link_section = "devicertl.outlined")]
pub unsafe fn print<T: Target>(stream: Stream, format: *const c_char, arguments: *const u8) -> i32 {
    warp::serialize_lanes::<T, i32>(|| {
        let mut port = Port::<T>::open(match stream {
            Stream::Output => PRINTF_TO_OUTPUT,
            Stream::Error => PRINTF_TO_ERROR,
        });
        // The host answers the format with the size of its arguments, and each later message with
        // a string that it needs, or else with the result.
        let mut message = (format.cast::<u8>(), text_length(format) + 1);
        let mut is_format = true;
        loop {
            port.send(message.1 as u64, message.0, message.1);
            let [number, string] = port.receive();
            message = if core::mem::take(&mut is_format) {
                (arguments, number as usize)
            } else if string != 0 {
                (
                    string as *const u8,
                    text_length(string as *const c_char) + 1,
                )
            } else {
                port.close();
                return number as i32;
            };
        }
    })
}

/// Has the host call `function` on a copy of `size` bytes of `data`.
///
/// # Safety
/// `function` must be such a function's address on the host, and `data` readable.
pub unsafe fn call_host<T: Target>(function: *const c_void, data: *const u8, size: usize) -> u64 {
    warp::serialize_lanes::<T, u64>(|| {
        let mut port = Port::<T>::open(HOST_CALL);
        port.send(size as u64, data, size);
        port.send(function as u64, data, 0);
        let [result, _] = port.receive();
        port.close();
        result
    })
}
