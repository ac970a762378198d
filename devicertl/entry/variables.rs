//! The variables that the host or the program sets.

use core::mem::MaybeUninit;
use devicertl::hardware::environment::{DeviceEnvironment, ImageRecord};
use devicertl::hardware::heap_address::Unit;
use devicertl::hardware::rpc;

macro_rules! weak_constants {
    ($($name:ident),*) => {$(
        #[unsafe(no_mangle)]
        #[linkage = "weak"]
        static $name: u32 = 0;
    )*};
}

weak_constants!(
    __omp_rtl_debug_kind,
    __omp_rtl_assume_no_thread_state,
    __omp_rtl_assume_no_nested_parallelism,
    __omp_rtl_assume_threads_oversubscription,
    __omp_rtl_assume_teams_oversubscription
);

#[unsafe(no_mangle)]
#[unsafe(link_section = "devicertl.host_constant")]
static mut __omp_rtl_device_environment: MaybeUninit<DeviceEnvironment> = MaybeUninit::zeroed();

#[unsafe(no_mangle)]
#[unsafe(link_section = "devicertl.host_if_used")]
static mut __llvm_rpc_client: MaybeUninit<rpc::Client> = MaybeUninit::zeroed();

#[unsafe(no_mangle)]
#[unsafe(link_section = "devicertl.host_variable")]
#[linkage = "weak"]
static mut __devicertl_image: MaybeUninit<ImageRecord> = MaybeUninit::zeroed();

#[unsafe(no_mangle)]
#[linkage = "weak"]
static __devicertl_failure_report: Option<&u8> = None;

#[unsafe(no_mangle)]
#[linkage = "weak"]
static __devicertl_heap_size: usize = 256 << 20;

/// Stands for that many zero bytes, which rustc would spend a minute on.
#[unsafe(no_mangle)]
#[unsafe(link_section = "devicertl.arena")]
#[linkage = "weak"]
static mut __devicertl_heap: Unit = Unit::ZERO;
