//! A panic stops the kernel, and the runtime takes its message to the host.

use core::ffi::c_char;
use core::fmt::{self, Write};
use core::panic::PanicInfo;
use devicertl::hardware::environment;

const UNFORMATTED: &str =
    "an index out of bounds, or another message that only a debug build formats";

unsafe extern "C" {
    fn devicertl_fail(message: *const c_char) -> !;
}

/// A C string that drops what does not fit.
struct Message {
    bytes: [u8; 256],
    len: usize,
}

impl Message {
    fn push(&mut self, text: &[u8]) {
        for &byte in text {
            if let Some([place, _, ..]) = self.bytes.get_mut(self.len..) {
                *place = if byte == b'\n' { b' ' } else { byte };
                self.len += 1;
            }
        }
    }

    fn push_number(&mut self, number: u32) {
        let mut unit = 1;
        while number / 10 >= unit {
            unit *= 10;
        }
        while unit > 0 {
            self.push(&[b'0' + (number / unit % 10) as u8]);
            unit /= 10;
        }
    }
}

impl Write for Message {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.push(text.as_bytes());
        Ok(())
    }
}

#[panic_handler]
fn panic(info: &PanicInfo) -> ! {
    let mut message = Message {
        bytes: [0; _],
        len: 0,
    };
    message.push(b"panicked at ");
    if let Some(location) = info.location() {
        message.push(location.file().as_bytes());
        for number in [location.line(), location.column()] {
            message.push(b":");
            message.push_number(number);
        }
    }
    message.push(b": ");
    // `core::fmt` would give every kernel that can panic 70 to 100 registers.
    if environment::assertions_enabled() {
        // If a user's `Display` fails, the message so far is still worth sending.
        let _ = write!(message, "{}", info.message());
    } else {
        message.push(info.message().as_str().unwrap_or(UNFORMATTED).as_bytes());
    }
    // SAFETY: the last byte is never written, so the string is terminated.
    unsafe { devicertl_fail(message.bytes.as_ptr().cast()) }
}
