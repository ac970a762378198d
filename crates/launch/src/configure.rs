//! Before an image's first launch on a device, tells the device code what only the host knows.

use crate::image::{Device, Image};
use abi::layout::ImageRecord;
use core::mem::offset_of;
use core::sync::atomic::Ordering::{Acquire, Relaxed, Release};

pub fn configure_image(device: Device) {
    let device_bit = 1_u64.unbounded_shl(device.number as u32);
    if Image::own().configured_devices.load(Acquire) & device_bit == 0 {
        send_stack_size(device);
        share_rpc_client(device);
        Image::own()
            .configured_devices
            .fetch_or(device_bit, Release);
    }
}

/// The value of a numeric environment variable.
pub fn read_setting(name: &core::ffi::CStr) -> Option<u64> {
    // SAFETY: both functions get C strings.
    unsafe {
        let text = libc::getenv(name.as_ptr());
        (!text.is_null()).then(|| libc::strtoull(text, core::ptr::null_mut(), 10))
    }
}

/// An NVIDIA kernel cannot query the stack size that libomptarget has set.
fn send_stack_size(device: Device) {
    if let Some(size) = read_setting(c"LIBOMPTARGET_STACK_SIZE") {
        Image::own().write_field(device, offset_of!(ImageRecord, stack_size), size);
    }
}

/// libomptarget 22 serves one RPC client on a device: that of the image which it loaded last. Any
/// other would wait for ever, so this directs all images to that client.
fn share_rpc_client(device: Device) {
    if Image::iterate_all().nth(1).is_none() {
        return;
    }
    let clients = Image::iterate_all().filter_map(|image| {
        let client = image.read_rpc_client(device);
        (client != 0).then(|| (image.load_order.load(Relaxed), client))
    });
    let Some((load_order, client)) = clients.max() else {
        return;
    };
    for image in Image::iterate_all() {
        // A library that has been closed keeps its image loaded, and its client served.
        if image.served_load_order.fetch_max(load_order, Relaxed) <= load_order {
            image.write_field(device, offset_of!(ImageRecord, served_rpc_client), client);
        }
    }
}
