//! The microkernels, their categories and their sizes.

use std::num::NonZero;

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};

/// The emulator runs a large row as a scale model of the GPU's: this many times less data on this
/// many times fewer teams, so that each thread has as many iterations.
const SCALE: u64 = 64;
/// libomptarget launches at most 3,200 teams on NVIDIA, unless the program asks for more.
pub const EMULATED_TEAMS: u64 = 3200 / SCALE;
const HOST_COST_SOURCE: &str = "rust/host_cost.c";
const UPLOAD_FLAG: &str = "-DUPLOAD";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Group {
    /// The empty kernel, which is in no mean.
    Floor,
    Static,
    Reduction,
    /// Another row's job without the construct that it measures. It is in no mean.
    Twin,
    ManyTeams,
    PerRow,
    Dynamic,
    Generic,
    Sharing,
    Apps,
    Solvers,
    /// A form that the compilers run on few lanes. Its gains would dominate, so it is in no mean.
    Lanes,
    /// A Rust kernel, in the plain column, beside OpenMP on LLVM's runtime. It is in no mean.
    Rust,
}

/// The categories that the overall mean weighs equally.
pub const CATEGORIES: [(&str, &[Group]); 8] = [
    ("Static loops", &[Group::Static]),
    ("Combined-loop reductions", &[Group::Reduction]),
    ("Other reductions", &[Group::ManyTeams, Group::PerRow]),
    ("Dynamic and guided loops", &[Group::Dynamic]),
    ("Generic-mode regions", &[Group::Generic]),
    ("Shared locals, nested regions", &[Group::Sharing]),
    ("Applications", &[Group::Apps]),
    ("Solvers", &[Group::Solvers]),
];

/// Parts of a category that have a mean of their own too.
pub const PARTS: [(&str, Group); 2] = [
    ("- with many teams", Group::ManyTeams),
    ("- one for each row", Group::PerRow),
];

#[derive(Clone, Copy, Debug, Serialize)]
pub struct Kernel {
    #[serde(rename = "kernel")]
    pub name: &'static str,
    pub group: Group,
    /// The file under `benches/`.
    pub source: &'static str,
    pub flags: &'static [&'static str],
    /// The small size, and the emulator's large size.
    #[serde(skip)]
    sizes: (u64, u64),
    /// Whether it decides the number of teams itself, so that the emulator must not limit it.
    #[serde(skip)]
    pub own_grid: bool,
    /// The file of its CUDA version.
    #[serde(skip)]
    pub cuda: Option<&'static str>,
    pub twin: Option<&'static str>,
    /// Whether a GPU also times its large row on other grids.
    #[serde(skip)]
    pub has_sweep: bool,
    /// Without the pass, some would only repeat LLVM's figures.
    #[serde(skip)]
    pub has_plain_build: bool,
}

impl Kernel {
    fn new(group: Group, source: &'static str, sizes: (u64, u64)) -> Self {
        Self {
            name: source.split_once('.').map_or(source, |(name, _)| name),
            group,
            source,
            flags: &[],
            sizes,
            own_grid: false,
            cuda: None,
            twin: None,
            has_sweep: false,
            has_plain_build: true,
        }
    }

    /// Whether its plain build is a Rust session in the harness, and no program.
    pub fn runs_in_session(&self) -> bool {
        self.source == HOST_COST_SOURCE
    }

    pub fn is_upload(&self) -> bool {
        self.flags.contains(&UPLOAD_FLAG)
    }

    fn with_cuda(self, source: &'static str) -> Self {
        Self {
            cuda: Some(source),
            ..self
        }
    }

    /// The source of its CUDA version, and the definition of `LENGTH` if that needs one.
    pub fn get_cuda(&self) -> Option<(&'static str, Option<&'static str>)> {
        Some((
            self.cuda?,
            self.flags
                .iter()
                .copied()
                .find(|it| it.starts_with("-DLENGTH=")),
        ))
    }

    fn with_sweep(self) -> Self {
        Self {
            has_sweep: true,
            ..self
        }
    }
}

/// One kernel at one size.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Case {
    #[serde(flatten)]
    pub kernel: Kernel,
    pub scale: Scale,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Scale {
    Small,
    Large,
    Chosen(u64),
}

impl Case {
    pub fn name(&self) -> String {
        let kernel = self.kernel.name;
        match self.scale {
            Scale::Small => format!("{kernel}:small"),
            Scale::Large => format!("{kernel}:large"),
            Scale::Chosen(size) => format!("{kernel}:{size}"),
        }
    }

    pub fn size(&self, emulated: bool) -> u64 {
        let (small, large) = self.kernel.sizes;
        match self.scale {
            Scale::Small => small,
            Scale::Large if emulated => large,
            Scale::Large => large * SCALE,
            Scale::Chosen(size) => size,
        }
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Selection {
    /// Keeps the rows whose name, such as `reduction/sum:large`, holds one of these; all if empty.
    pub filters: Vec<String>,
    /// One size in place of the small and the large one.
    pub size: Option<NonZero<u32>>,
}

impl Selection {
    pub(crate) fn keeps(&self, name: &str) -> bool {
        self.filters.is_empty() || self.filters.iter().any(|filter| name.contains(filter))
    }

    /// The rows that were asked for, and the twins of the reductions among them.
    pub(crate) fn cases(&self) -> Vec<Case> {
        let scales = |kernel: &Kernel| match (self.size, kernel.group) {
            _ if kernel.sizes == (1, 1) => vec![Scale::Small],
            (Some(size), _) => vec![Scale::Chosen(size.get().into())],
            (None, Group::Twin) => vec![Scale::Large],
            (None, _) => vec![Scale::Small, Scale::Large],
        };
        let mut cases: Vec<Case> = Vec::new();
        for kernel in kernels() {
            for scale in scales(&kernel) {
                let case = Case { kernel, scale };
                let needs = |it: &Case| it.kernel.twin == Some(kernel.name) && it.scale == scale;
                if self.keeps(&case.name()) || cases.iter().any(needs) {
                    cases.push(case);
                }
            }
        }
        cases
    }

    /// Fails if nothing is selected.
    pub fn check(&self) -> Result<()> {
        let names: Vec<_> = kernels().iter().map(|kernel| kernel.name).collect();
        ensure!(
            !self.cases().is_empty(),
            "no row matches `{}`; the kernels are {}",
            self.filters.join(" "),
            names.join(" ")
        );
        Ok(())
    }
}

const ONE_ITERATION_EACH: &[&str] = &[
    "-fopenmp-assume-teams-oversubscription",
    "-fopenmp-assume-threads-oversubscription",
];

/// The C kernel, the Fortran kernel and the twin of a form in `lanes/`, for each of its lengths.
macro_rules! lanes {
    ($form:literal, $macro:literal, $cuda:literal, $size:expr, $($length:literal),*) => {[$({
        let twin = Kernel {
            name: concat!("twin/", $form, "_", $length),
            flags: &[concat!("-DLENGTH=", $length), "-DTWIN"],
            has_plain_build: false,
            ..Kernel::new(Group::Twin, concat!("lanes/", $form, ".c"), (4096, $size))
        };
        let c = Kernel {
            name: concat!("lanes/", $form, "_", $length),
            group: Group::Lanes,
            flags: &twin.flags[..1],
            twin: Some(twin.name),
            ..twin.with_cuda($cuda)
        };
        let fortran = Kernel {
            name: concat!("lanes/fortran_", $form, "_", $length),
            source: "lanes/fortran.F90",
            flags: &[concat!("-DLENGTH=", $length), concat!("-D", $macro)],
            ..c
        };
        [c, fortran, twin]
    }),*].concat()};
}

/// A twin comes after the rows that need it.
fn kernels() -> Vec<Kernel> {
    use Group::*;
    const STREAM: (u64, u64) = (4096, 1 << 20);
    let triad =
        |source: &'static str| Kernel::new(Static, source, STREAM).with_cuda("cuda/triad.cu");
    let solver = |source: &'static str| {
        Kernel::new(Solvers, source, (1024, 1_000_000 / SCALE)).with_cuda(source)
    };
    let one_each = |name: &'static str, source: &'static str| Kernel {
        name,
        flags: ONE_ITERATION_EACH,
        own_grid: true,
        ..triad(source)
    };
    let reduction = |source: &'static str, cuda: &'static str, twin: &'static str| Kernel {
        cuda: Some(cuda),
        twin: Some(twin),
        ..Kernel::new(Reduction, source, STREAM)
    };
    let many_teams = |source: &'static str| Kernel {
        own_grid: true,
        ..Kernel::new(ManyTeams, source, (256, 2048))
    };
    let spmv = |name: &'static str, flags: &'static [&'static str]| Kernel {
        name,
        flags,
        ..Kernel::new(Rust, "rust/spmv.c", (256, 4096))
    };
    let mut kernels = vec![
        Kernel::new(Floor, "floor/empty.c", (1, 1)).with_cuda("cuda/empty.cu"),
        triad("static/combined.c").with_sweep(),
        triad("static/combined_64.c"),
        triad("static/chunked.c"),
        triad("static/inner_for.c"),
        triad("static/collapsed.c"),
        one_each("static/one_each", "static/one_each.c"),
        triad("static/fortran_combined.f90"),
        triad("static/fortran_combined_64.f90"),
        triad("static/fortran_chunked.f90"),
        triad("static/fortran_inner_do.f90"),
        triad("static/fortran_collapsed.f90"),
        one_each("static/fortran_one_each", "static/fortran_combined.f90"),
        reduction("reduction/sum.c", "cuda/sum.cu", "twin/copy"),
        reduction("reduction/dot.c", "cuda/dot.cu", "twin/dot").with_sweep(),
        reduction("reduction/max.c", "cuda/max.cu", "twin/copy"),
        reduction("reduction/several.c", "cuda/several.cu", "twin/several"),
        reduction("reduction/array.c", "cuda/array.cu", "twin/array"),
        reduction(
            "reduction/fortran_dot.f90",
            "cuda/dot.cu",
            "twin/fortran_dot",
        ),
        Kernel::new(Twin, "twin/copy.c", STREAM),
        Kernel::new(Twin, "twin/dot.c", STREAM),
        Kernel::new(Twin, "twin/several.c", STREAM),
        Kernel::new(Twin, "twin/array.c", STREAM),
        Kernel::new(Twin, "twin/fortran_dot.f90", STREAM),
        many_teams("many_teams/teams_only.c"),
        many_teams("many_teams/combined.c"),
        Kernel::new(PerRow, "per_row/matvec.c", (32, 1024)).with_cuda("cuda/matvec.cu"),
        Kernel::new(PerRow, "per_row/spread.c", (32, 512)),
        Kernel::new(Dynamic, "dynamic/even.c", (4096, 1 << 16)).with_cuda("cuda/work.cu"),
        Kernel::new(Dynamic, "dynamic/skewed.c", (4096, 1 << 16)),
        Kernel::new(Dynamic, "dynamic/guided_even.c", (4096, 1 << 16)),
        Kernel::new(Dynamic, "dynamic/guided_skewed.c", (4096, 1 << 16)),
        Kernel::new(Generic, "generic/converted.c", (16, 256)).with_cuda("cuda/systems.cu"),
        Kernel::new(Generic, "generic/converted_guarded.c", (16, 256)),
        Kernel::new(Generic, "generic/stays.c", (16, 256)),
        Kernel::new(Generic, "generic/stays_reducing.c", (16, 256)),
        Kernel::new(Sharing, "sharing/team_array.c", (32, 1024)).with_cuda("cuda/tiles.cu"),
        Kernel::new(Sharing, "sharing/routine_locals.c", (16, 512)),
        Kernel::new(Sharing, "sharing/thread_locals.c", (4096, 1 << 15)),
        Kernel::new(Sharing, "sharing/nested.c", (4096, 1 << 15)),
        Kernel::new(Apps, "apps/stencil.c", (4096, 1 << 19)),
        Kernel::new(Apps, "apps/spmv.c", (4096, 1 << 15)),
        Kernel::new(Apps, "apps/cg.c", (4096, 1 << 17)),
        Kernel::new(Apps, "apps/histogram.c", STREAM).with_cuda("cuda/histogram.cu"),
        solver("solvers/cg.c").with_sweep(),
        solver("solvers/multigrid.c"),
        solver("solvers/hydro.c"),
        Kernel {
            name: "rust/launch",
            ..Kernel::new(Rust, HOST_COST_SOURCE, (1, 1))
        },
        Kernel {
            name: "rust/upload",
            flags: &[UPLOAD_FLAG],
            ..Kernel::new(Rust, HOST_COST_SOURCE, (4096, 1 << 22))
        },
        Kernel::new(Rust, "rust/saxpy.c", STREAM),
        spmv("rust/spmv_against_threads", &[]),
        spmv("rust/spmv_against_teams", &["-DTEAM_FOR_EACH_ROW"]),
    ];
    kernels.extend(lanes!(
        "distribute_simd",
        "DISTRIBUTE_SIMD",
        "cuda/triad.cu",
        1 << 18,
        1
    ));
    kernels.extend(lanes!(
        "simd_rows",
        "SIMD_ROWS",
        "cuda/row_sums.cu",
        1 << 19,
        20,
        150,
        1000
    ));
    kernels.extend(lanes!(
        "short_rows",
        "SHORT_ROWS",
        "cuda/short_rows.cu",
        1 << 17,
        7,
        20,
        50
    ));
    kernels.extend(lanes!(
        "bins",
        "BINS",
        "cuda/bins.cu",
        1 << 16,
        10,
        100,
        1000
    ));
    kernels
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_filter_brings_the_twins_that_its_rows_need() {
        let names = |filter: &str, size: u32| {
            let selection = Selection {
                filters: vec![filter.into()],
                size: NonZero::new(size),
            };
            Vec::from_iter(selection.cases().iter().map(Case::name))
        };
        assert_eq!(names("max:small", 0), ["reduction/max:small"]);
        assert_eq!(
            names("max:l", 0),
            ["reduction/max:large", "twin/copy:large"]
        );
        assert_eq!(names("max", 77), ["reduction/max:77", "twin/copy:77"]);
    }
}
