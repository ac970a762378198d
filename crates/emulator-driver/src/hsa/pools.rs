//! Memory pools, and copies between them.

use super::agents::HOST_AGENT;
use super::queues::Signal;
use super::{INVALID_ARGUMENT, OUT_OF_RESOURCES, SUCCESS, Status, Visitor, visit};
use crate::answer;
use crate::platform::PLATFORM;
use emulator::memory::{self, Kind};
use std::ffi::c_void;

// A global pool's handle is its flags.
const FINE_GRAINED: u64 = 2;
const KERNEL_ARGUMENTS: u64 = 1 | FINE_GRAINED;
const COARSE_GRAINED: u64 = 4;
const GROUP: u64 = 8;
const GROUP_BYTES: u64 = 64 << 10;

#[repr(C)]
pub struct PointerInfo {
    size: u32,
    kind: u32,
    agent_base: u64,
    host_base: u64,
    bytes: u64,
}

driver_functions! {
    fn hsa_amd_agent_iterate_memory_pools(agent: u64, visitor: Visitor, data: *mut c_void) -> Status {
        visit(if agent == HOST_AGENT { [FINE_GRAINED, KERNEL_ARGUMENTS] } else { [COARSE_GRAINED, GROUP] }, visitor, data)
    }
    fn hsa_amd_memory_pool_get_info(pool: u64, attribute: u32, value: *mut c_void) -> Status {
        match attribute {
            0 => answer(value, if pool == GROUP { 3u32 } else { 0 }), // segment
            1 => answer(value, (pool & !GROUP) as u32),
            2 => answer(value, if pool == GROUP { GROUP_BYTES } else { PLATFORM.part.memory_bytes }),
            5 => answer(value, pool != GROUP),              // allows allocation
            6 | 7 => answer(value, 256u64),                 // granule and alignment
            15 => answer(value, pool & FINE_GRAINED != 0),  // accessible by all
            _ => INVALID_ARGUMENT,
        }
    }
    fn hsa_amd_agent_memory_pool_get_info(_agent: u64, _pool: u64, attribute: u32, value: *mut c_void) -> Status {
        const ALLOWED_BY_DEFAULT: u32 = 1;
        if attribute == 0 { answer(value, ALLOWED_BY_DEFAULT) } else { INVALID_ARGUMENT }
    }
    fn hsa_amd_memory_pool_allocate(pool: u64, size: u64, _flags: u32, address: *mut u64) -> Status {
        let kind = if pool == COARSE_GRAINED { Kind::Device } else { Kind::Host };
        let allocated = (size <= PLATFORM.part.memory_bytes).then(|| memory::allocate(size, kind)).flatten();
        allocated.map_or(OUT_OF_RESOURCES, |start| answer(address, start))
    }
    fn hsa_amd_agents_allow_access(count: u32, agents: *const u64, _flags: *const u32, address: u64) -> Status {
        if (0..count as usize).any(|index| *agents.add(index) != HOST_AGENT) {
            memory::allow_access(address);
        }
        SUCCESS
    }
    fn hsa_amd_memory_pool_free(address: u64) -> Status {
        let is_freed = address == 0 || memory::free_if(address, |kind| matches!(kind, Kind::Device | Kind::Pinned | Kind::Host)).is_some();
        if is_freed { SUCCESS } else { INVALID_ARGUMENT }
    }
    fn hsa_amd_memory_lock(start: u64, size: u64, _agents: *const u64, _count: i32, address: *mut u64) -> Status {
        memory::pin(start, size);
        answer(address, start)
    }
    fn hsa_amd_memory_unlock(start: u64) -> Status {
        memory::unpin(start);
        SUCCESS
    }
    fn hsa_amd_pointer_info(address: u64, info: &mut PointerInfo) -> Status {
        const UNKNOWN: u32 = 0;
        const ALLOCATED: u32 = 1;
        let (kind, base, bytes) = memory::find(address).map_or((UNKNOWN, 0, 0), |region| (ALLOCATED, region.start, region.size));
        *info = PointerInfo { size: size_of::<PointerInfo>() as u32, kind, agent_base: base, host_base: base, bytes };
        SUCCESS
    }
    fn hsa_amd_memory_fill(start: *mut u32, value: u32, count: usize) -> Status {
        std::slice::from_raw_parts_mut(start, count).fill(value);
        SUCCESS
    }
    fn hsa_memory_copy(to: *mut u8, from: *const u8, size: usize) -> Status {
        let overruns = |start: u64| memory::find(start).is_some_and(|region| size as u64 > region.bytes_from(start));
        if overruns(to as u64) || overruns(from as u64) {
            return INVALID_ARGUMENT;
        }
        from.copy_to(to, size);
        SUCCESS
    }
    fn hsa_amd_memory_async_copy(
        to: *mut u8, _to_agent: u64, from: *const u8, _from_agent: u64, size: usize,
        count: u32, dependencies: *const &Signal, completion: Option<&Signal>,
    ) -> Status {
        (0..count as usize).for_each(|index| (*dependencies.add(index)).wait_for_zero());
        let status = hsa_memory_copy(to, from, size);
        completion.inspect(|signal| signal.subtract(1));
        status
    }
}
