//! `stop` and `error stop`. A kernel cannot end the process normally, so both stop it with a message.

use crate::runtime::{Message, borrow_c_string, fail};

#[inline(never)]
#[unsafe(link_section = "devicertl.outlined")]
fn stop(is_error: bool, text: &[u8], code: i32) -> ! {
    let mut message = Message::new();
    message.append(if is_error {
        b"Fortran ERROR STOP"
    } else {
        b"Fortran STOP"
    });
    if code != 0 {
        message.append(b": code ");
        message.append_integer(code.into());
    } else if !text.is_empty() {
        message.append(b": ");
        message.append(text);
    }
    message.fail()
}

/// # Safety
/// `text` must be a C string, and `file` one or null.
#[inline(never)]
#[unsafe(link_section = "devicertl.outlined")]
pub unsafe fn fail_at(text: *const u8, file: *const u8, line: i32) -> ! {
    let mut message = Message::new();
    message.append(b"Fortran runtime error: ");
    message.append(borrow_c_string(text));
    if !file.is_null() {
        message.append_location(file, line);
    }
    message.fail()
}

exports! {
    #[unsafe(link_section = "devicertl.any_thread")]
    fn [_FortranAStopStatement](code: i32, is_error: bool) { stop(is_error, &[], code) }
    #[unsafe(link_section = "devicertl.any_thread")]
    fn [_FortranAStopStatementText](text: *const u8, length: usize, is_error: bool) { stop(is_error, core::slice::from_raw_parts(text, length), 0) }
    #[unsafe(link_section = "devicertl.any_thread")]
    fn [_FortranAReportFatalUserError](text: *const u8, file: *const u8, line: i32) { fail_at(text, file, line) }
    fn [_FortranAAbort]() { fail(c"device code called abort") }
}
