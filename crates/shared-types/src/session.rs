//! What a session of Rust kernels asks of the emulator's library.

use std::{ffi::CStr, path::PathBuf};

use serde::{Deserialize, Serialize};

/// It takes a [`Request`] and returns a [`Reply`], each as a C string of JSON. The caller frees the reply.
pub const ENTRY_POINT: &CStr = c"devicertl_serve_session";

/// A handle or an address, where the request has one.
pub type Reply = Result<u64, String>;

#[derive(Serialize, Deserialize)]
pub struct EmulatorSettings {
    pub arch: String,
    pub device_count: u8,
    pub seed: Option<u64>,
    pub sanitize: bool,
    pub stats: Option<PathBuf>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Grid {
    pub teams: [u32; 3],
    pub thread_count: u32,
    pub shared_size: u32,
}

#[derive(Serialize, Deserialize)]
pub enum Request {
    Open {
        settings: EmulatorSettings,
        image_address: usize,
        image_size: usize,
    },
    Close {
        handle: u64,
    },
    Allocate {
        handle: u64,
        size: u64,
        is_pinned: bool,
    },
    Free {
        address: u64,
    },
    FindVariable {
        handle: u64,
        name: String,
    },
    Launch {
        handle: u64,
        name: String,
        grid: Grid,
        arguments: Vec<u64>,
    },
}
