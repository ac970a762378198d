//! An archive of the test programs and microkernels, prebuilt, with all that running them needs.

pub mod full_grid;
mod pack;
mod run;
mod test_runner;

use host_harness::{Directives, check::Outcome};
use serde::{Deserialize, Serialize};

pub use pack::pack;
pub use run::{Run, run};

use crate::{Programs, Selection};

const MANIFEST: &str = "manifest.json";
const TESTS: &str = "tests";
const BENCHES: &str = "benches";

#[derive(Serialize, Deserialize)]
struct Manifest {
    tests: Vec<Test>,
    /// The filter that the bundle was made with.
    selection: Selection,
    benches: Programs,
}

#[derive(Serialize, Deserialize)]
struct Test {
    /// Its path below [`TESTS`], such as `tasks/final.c-O2`.
    name: String,
    /// Its source's file name, if it is one of `tests/full-grid`.
    full_grid_source: Option<String>,
    /// How to check it, or why it was not built.
    built: Result<Directives, Outcome>,
}
