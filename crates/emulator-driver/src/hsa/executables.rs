//! Loading code objects, and looking up their symbols.

use super::{INVALID_ARGUMENT, INVALID_SYMBOL_NAME, SUCCESS, Status};
use crate::answer;
use crate::image::{Image, Symbol};
use std::ffi::{CStr, c_char, c_void};

/// The images that have been loaded into an executable.
type Executable = Vec<Image>;
/// A code object, or a reader of one.
type Code = Vec<u8>;

fn new_handle<T>(value: T) -> *mut T {
    Box::into_raw(Box::new(value))
}

succeeding_functions!(hsa_executable_freeze);

driver_functions! {
    fn hsa_code_object_reader_create_from_memory(start: *const u8, size: usize, reader: *mut *mut Code) -> Status {
        answer(reader, new_handle(std::slice::from_raw_parts(start, size).to_vec()))
    }
    fn hsa_code_object_deserialize(start: *const u8, size: usize, _options: *const c_char, code: *mut *mut Code) -> Status {
        hsa_code_object_reader_create_from_memory(start, size, code)
    }
    fn hsa_code_object_reader_destroy(reader: *mut Code) -> Status {
        drop(Box::from_raw(reader));
        SUCCESS
    }
    fn hsa_code_object_destroy(code: *mut Code) -> Status { hsa_code_object_reader_destroy(code) }

    fn hsa_executable_create_alt(_profile: u32, _rounding: u32, _options: *const c_char, executable: *mut *mut Executable) -> Status {
        answer(executable, new_handle(Executable::new()))
    }
    fn hsa_executable_create(profile: u32, _state: u32, options: *const c_char, executable: *mut *mut Executable) -> Status {
        hsa_executable_create_alt(profile, 0, options, executable)
    }
    fn hsa_executable_destroy(executable: *mut Executable) -> Status {
        drop(Box::from_raw(executable));
        SUCCESS
    }
    fn hsa_executable_load_agent_code_object(executable: *mut Executable, _agent: u64, reader: *const Code) -> Status {
        (*executable).push(Image::load_or_exit(&*reader));
        SUCCESS
    }
    fn hsa_executable_load_code_object(executable: *mut Executable, agent: u64, code: *const Code) -> Status {
        hsa_executable_load_agent_code_object(executable, agent, code)
    }
    fn hsa_executable_validate(_executable: *const Executable, problems: *mut u32) -> Status { answer(problems, 0u32) }

    fn hsa_executable_iterate_symbols(
        executable: *const Executable,
        visitor: unsafe extern "C" fn(*const Executable, *const Symbol, *mut c_void) -> Status,
        data: *mut c_void,
    ) -> Status {
        let symbols = (*executable).iter().flat_map(|image| image.symbols.values());
        symbols.map(|symbol| visitor(executable, symbol, data)).find(|&status| status != SUCCESS).unwrap_or(SUCCESS)
    }
    fn hsa_executable_get_symbol_by_name(executable: *const Executable, name: *const c_char, _agent: *const u64, symbol: *mut *const Symbol) -> Status {
        let name = CStr::from_ptr(name).to_string_lossy();
        let found = (*executable).iter().find_map(|image| image.symbols.get(name.strip_suffix(".kd").unwrap_or(&name)));
        found.map_or(INVALID_SYMBOL_NAME, |found| answer(symbol, found))
    }
    fn hsa_executable_symbol_get_info(symbol: &Symbol, attribute: u32, value: *mut c_void) -> Status {
        match (attribute, symbol) {
            (0, _) => answer(value, u32::from(matches!(symbol, Symbol::Entry(_)))), // kind
            (9, Symbol::Variable { size, .. }) => answer(value, *size as u32),
            (21, Symbol::Variable { address, .. }) => answer(value, *address),
            (13, Symbol::Entry(entry)) => answer(value, entry.segment_sizes[0]),
            (14, Symbol::Entry(entry)) => answer(value, entry.segment_sizes[1]),
            (11, Symbol::Entry(entry)) => answer(value, entry.segment_sizes[2]),
            (15, Symbol::Entry(entry)) => answer(value, entry.stack_bound.is_none()), // needs a dynamic stack
            (22, Symbol::Entry(entry)) => answer(value, entry),
            _ => INVALID_ARGUMENT,
        }
    }
}
