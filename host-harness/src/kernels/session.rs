//! A connection to one device, and buffers in its memory.

use std::{cell::OnceCell, ffi::CStr, marker::PhantomData};

use abi::FAILURE_REPORT_SIZE;
use anyhow::{Context, Result, anyhow, ensure};
use bytemuck::{Pod, bytes_of, cast_slice, cast_slice_mut};
use shared_types::session::Grid;

use super::{
    Launch, Library, backend::Backend, emulated::Emulated, library::Signature, offload::Offload,
};
use crate::{Device, Placement};

mod sealed {
    pub trait Sealed {}
}

/// A number that can be a kernel's argument, or an element of a [`Buffer`].
pub trait Element: Pod + sealed::Sealed {
    const NAME: &str;
}

macro_rules! elements {
    ($($number:ident)*) => {$(
        impl sealed::Sealed for $number {}

        impl Element for $number {
            const NAME: &str = stringify!($number);
        }
    )*};
}

elements!(u8 i32 u32 i64 u64 usize f32 f64);

/// A [`Library`] loaded on a device. After a fault on the device, every call fails with its cause.
pub struct Session {
    pub(super) signatures: Vec<Signature<'static>>,
    device: Device,
    backend: Box<dyn Backend>,
    /// Pinned memory, which holds a C string.
    failure_report: u64,
    failure: OnceCell<String>,
}

impl Session {
    /// Loads `library` on the first GPU, or if there is none on the emulator.
    pub fn open(library: Library) -> Result<Self> {
        Self::on(Device::choose(&[], Placement::Any)?, library)
    }

    /// Loads `library` on `device`. An architecture that it was not built for takes clang, once.
    pub fn on(device: Device, library: Library) -> Result<Self> {
        let image = library.get_image(&device)?;
        let backend: Box<dyn Backend> = match &device {
            Device::Gpu(gpu) => Box::new(Offload::open(gpu, &image)?),
            Device::Emulator(emulator) => Box::new(Emulated::open(emulator, &image)?),
        };
        let variable = backend.find_variable(c"devicertl_session_report")?;
        let session = Self {
            signatures: library.sources.parse_signatures().collect(),
            failure_report: backend.allocate(FAILURE_REPORT_SIZE, true)?,
            failure: OnceCell::new(),
            device,
            backend,
        };
        // SAFETY: the report is host memory of that size, and the variable is a pointer.
        unsafe {
            (session.failure_report as *mut u8).write_bytes(0, FAILURE_REPORT_SIZE);
            session
                .backend
                .write(variable, bytes_of(&session.failure_report))?;
        }
        Ok(session)
    }

    pub fn device(&self) -> &Device {
        &self.device
    }

    /// A device buffer that holds a copy of `elements`.
    pub fn upload<E: Element>(&self, elements: &[E]) -> Result<Buffer<'_, E>> {
        // Even an empty slice needs an address.
        let size = size_of_val(elements).max(1);
        let address = self.get_backend()?.allocate(size, false);
        let mut buffer = Buffer {
            session: self,
            address: address
                .with_context(|| format!("{} has no room for {size} bytes", self.device))?,
            len: elements.len(),
            marker: PhantomData,
        };
        buffer.write(elements)?;
        Ok(buffer)
    }

    /// Starts to describe a launch of the kernel `name`.
    pub fn kernel<'a>(&'a self, name: &'a str) -> Launch<'a> {
        Launch::new(self, name)
    }

    fn get_backend(&self) -> Result<&dyn Backend> {
        match self.failure.get() {
            Some(cause) => Err(anyhow!("{} stopped: {cause}", self.device)),
            None => Ok(&*self.backend),
        }
    }

    /// # Safety
    /// `arguments` must be valid for the parameters of the image's kernel `name`.
    pub(super) unsafe fn launch(&self, name: &str, grid: Grid, arguments: &[u64]) -> Result<()> {
        // SAFETY: the caller's contract.
        let outcome = unsafe { self.get_backend()?.launch(name, grid, arguments) };
        // SAFETY: the kernel has ended, and never writes the report's last zero.
        let report = unsafe { CStr::from_ptr(self.failure_report as _) }.to_string_lossy();
        // The sanitizer may object to what other threads do after a panic.
        let cause = match report.trim().trim_start_matches("devicertl: ") {
            "" => outcome.err().map(|error| format!("{error:#}")),
            message => Some(message.to_owned()),
        };
        if let Some(cause) = cause {
            self.failure.get_or_init(|| cause);
        }
        self.get_backend().map(drop)
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        // SAFETY: no kernel is running, and none will.
        unsafe { self.backend.free(self.failure_report) };
    }
}

/// Elements in a device's memory. A kernel takes `&buffer` as `&[E]` and `&mut buffer` as `Out<E>`.
pub struct Buffer<'a, E> {
    pub(super) session: &'a Session,
    pub(super) address: u64,
    len: usize,
    marker: PhantomData<E>,
}

impl<E: Element> Buffer<'_, E> {
    pub fn len(&self) -> usize {
        self.len
    }

    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// Replaces all the elements.
    pub fn write(&mut self, elements: &[E]) -> Result<()> {
        let (given, len) = (elements.len(), self.len);
        ensure!(
            given == len,
            "cannot write {given} elements to a buffer of {len}"
        );
        // SAFETY: the buffer has that many elements.
        unsafe {
            self.session
                .get_backend()?
                .write(self.address, cast_slice(elements))
        }
    }

    pub fn download(&self) -> Result<Vec<E>> {
        let mut elements = vec![E::zeroed(); self.len];
        // SAFETY: the buffer has that many elements.
        unsafe {
            self.session
                .get_backend()?
                .read(self.address, cast_slice_mut(&mut elements))?
        };
        Ok(elements)
    }
}

impl<E> Drop for Buffer<'_, E> {
    fn drop(&mut self) {
        // SAFETY: a launch borrows its buffers until it has ended.
        unsafe { self.session.backend.free(self.address) };
    }
}
