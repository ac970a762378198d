//! The functions through which libstdc++'s headers throw. A kernel has no exceptions, so it stops.

use crate::runtime::{Message, borrow_c_string, fail};
use core::ffi::CStr;

/// Stops with `text`, in which `arguments` replace `%s` and `%zu` if there are any.
///
/// # Safety
/// `text` must be a C string, and `arguments` must fit it.
#[inline(never)]
#[unsafe(link_section = "devicertl.outlined")]
unsafe fn throw(exception: &CStr, text: *const u8, mut arguments: Option<*const u64>) -> ! {
    let (mut message, mut text) = (Message::new(), borrow_c_string(text));
    let take_argument = |next: &mut *const u64| *core::mem::replace(next, next.add(1));
    message.append(b"device code threw std::");
    message.append(exception.to_bytes());
    message.append(b": ");
    loop {
        text = match (text, arguments.as_mut()) {
            ([b'%', b's', rest @ ..], Some(arguments)) => {
                message.append(borrow_c_string(take_argument(arguments) as *const u8));
                rest
            }
            ([b'%', b'z', b'u', rest @ ..], Some(arguments)) => {
                message.append_integer(take_argument(arguments).into());
                rest
            }
            ([byte, rest @ ..], _) => {
                message.append(&[*byte]);
                rest
            }
            ([], _) => message.fail(),
        }
    }
}

macro_rules! throws_with_text {
    ($($symbol:ident: $exception:literal,)*) => { exports! {$(
        #[unsafe(link_section = "devicertl.any_thread")]
        fn [$symbol](text: *const u8) { throw($exception, text, None) }
    )*}};
}

throws_with_text! {
    _ZSt19__throw_logic_errorPKc: c"logic_error",
    _ZSt20__throw_domain_errorPKc: c"domain_error",
    _ZSt24__throw_invalid_argumentPKc: c"invalid_argument",
    _ZSt20__throw_length_errorPKc: c"length_error",
    _ZSt20__throw_out_of_rangePKc: c"out_of_range",
    _ZSt21__throw_runtime_errorPKc: c"runtime_error",
    _ZSt19__throw_range_errorPKc: c"range_error",
    _ZSt22__throw_overflow_errorPKc: c"overflow_error",
    _ZSt23__throw_underflow_errorPKc: c"underflow_error",
    _ZSt19__throw_ios_failurePKc: c"ios_base::failure",
}

exports! {
    #[unsafe(link_section = "devicertl.any_thread")]
    fn [_ZSt24__throw_out_of_range_fmtPKcz](format: *const u8, arguments: ...) {
        // On both targets a variadic list is one pointer to the packed values.
        throw(c"out_of_range", format, Some(*(&raw const arguments).cast()))
    }
    fn [_ZSt17__throw_bad_allocv]() { fail(c"device code threw std::bad_alloc") }
    fn [_ZSt28__throw_bad_array_new_lengthv]() { fail(c"device code threw std::bad_array_new_length") }
    fn [_ZSt16__throw_bad_castv]() { fail(c"device code threw std::bad_cast") }
    fn [_ZSt18__throw_bad_typeidv]() { fail(c"device code threw std::bad_typeid") }
    fn [_ZSt21__throw_bad_exceptionv]() { fail(c"device code threw std::bad_exception") }
    fn [_ZSt25__throw_bad_function_callv]() { fail(c"device code threw std::bad_function_call") }
    fn [_ZSt20__throw_system_errori]() { fail(c"device code threw std::system_error") }
    fn [_ZSt20__throw_future_errori]() { fail(c"device code threw std::future_error") }
    fn [_ZSt9terminatev]() { fail(c"device code called std::terminate") }
    #[unsafe(link_section = "devicertl.any_thread")]
    fn [_ZSt21__glibcxx_assert_failPKciS0_S0_](file: *const u8, line: i32, _function: *const u8, condition: *const u8) {
        let mut message = Message::new();
        message.append(b"an assertion of the C++ library failed");
        if !file.is_null() && !condition.is_null() {
            message.append(b": ");
            message.append(borrow_c_string(condition));
            message.append_location(file, line);
        }
        message.fail()
    }
}
