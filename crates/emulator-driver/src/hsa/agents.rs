//! The host's agent, and one for each emulated GPU.

use super::{INVALID_ARGUMENT, Status, Visitor, visit};
use crate::platform::PLATFORM;
use crate::{answer, answer_text};
use emulator::{Part, Vendor};
use std::ffi::c_void;

pub const HOST_AGENT: u64 = 1;
/// The agent of device 0. The others follow it.
pub const FIRST_GPU_AGENT: u64 = 2;
const NAME_CAPACITY: usize = 64;

/// The attributes that are 32-bit numbers.
fn number(attribute: u32, agent: u64, part: &Part) -> Option<u32> {
    Some(match attribute {
        2 | 3 => 1,  // dispatches kernels; large machine model
        4 | 11 => 0, // base profile; no fine-grained barriers
        6 => part.lanes,
        8 => Part::MAX_THREADS,
        10 => u32::MAX,                     // work-items in a grid
        12 => 128,                          // queues
        13 => 64,                           // fewest packets in a queue
        14 => 1 << 17,                      // most packets in a queue
        16 => agent as u32 - 1,             // node
        17 => (agent != HOST_AGENT).into(), // type of device
        0xa000 => 0,                        // chip id
        0xa001 => 64,                       // cache line
        0xa002 => part.units,
        0xa003 | 0xa008 => 1700, // core and memory clocks in MHz
        0xa00a => part.warps_per_unit,
        0xa00b => part.lanes / 16, // SIMDs in a compute unit
        _ => return None,
    })
}

fn isa_name() -> String {
    format!("amdgcn-amd-amdhsa--{}", PLATFORM.part.arch)
}

driver_functions! {
    fn hsa_system_get_info(attribute: u32, value: *mut c_void) -> Status {
        match attribute {
            0 | 1 => answer(value, 1u16), // major and minor version
            3 => answer(value, PLATFORM.part.clock_hertz()),
            _ => INVALID_ARGUMENT,
        }
    }
    fn hsa_iterate_agents(visitor: Visitor, data: *mut c_void) -> Status {
        visit(HOST_AGENT..FIRST_GPU_AGENT + PLATFORM.device_count(Vendor::Amdgcn) as u64, visitor, data)
    }
    fn hsa_agent_get_info(agent: u64, attribute: u32, value: *mut c_void) -> Status {
        let part = &PLATFORM.part;
        match attribute {
            0 => answer_text(value, NAME_CAPACITY, &part.arch),
            1 => answer_text(value, NAME_CAPACITY, "AMD"),
            7 => answer(value, [Part::MAX_THREADS as u16; 3]),
            9 => answer(value, [u32::MAX; 3]),     // work-items along each axis
            18 => answer(value, [0u32; 4]),        // cache sizes
            24 | 0xa010 => answer(value, false),   // fast halves; cooperative queues
            0xa009 => answer_text(value, NAME_CAPACITY, &format!("Emulated {}", part.product)),
            0xa011 => answer_text(value, 21, &format!("GPU-{agent:016x}")),
            0xa016 => answer(value, part.clock_hertz()),
            0xa114 => answer(value, [0u8; 8]),     // memory properties: not an APU
            _ => number(attribute, agent, part).map_or(INVALID_ARGUMENT, |known| answer(value, known)),
        }
    }
    fn hsa_agent_iterate_isas(agent: u64, visitor: Visitor, data: *mut c_void) -> Status { visit([agent], visitor, data) }
    fn hsa_isa_get_info_alt(_isa: u64, attribute: u32, value: *mut c_void) -> Status {
        match attribute {
            0 => answer(value, isa_name().len() as u32 + 1),
            1 => answer_text(value, isa_name().len() + 1, &isa_name()),
            _ => INVALID_ARGUMENT,
        }
    }
}
