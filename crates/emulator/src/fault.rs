use std::fmt;

/// Why a module could not be loaded or a kernel was stopped: the cause, then where it arose.
#[derive(Debug)]
pub struct Fault(pub(crate) String);

impl fmt::Display for Fault {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

impl std::error::Error for Fault {}
