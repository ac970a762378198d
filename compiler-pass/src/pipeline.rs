//! Which rewrites run in each phase, in order.

use crate::ir::Location;
use crate::rewrite::{Descriptor, HAS_REPORTED_ERROR, Scope};
use crate::{array_reduction, fortran, host, link, post_opt, pre_opt, simd, workarounds};
use std::sync::LazyLock;
use std::sync::atomic::Ordering::Relaxed;

const DISABLE_VARIABLE: &str = "DEVICERTL_DISABLE_REWRITES";
const NAME_PREFIX: &str = "devicertl-";

macro_rules! rewrites {
    ($($rewrite:ty),* $(,)?) => { &[$(Descriptor::of::<$rewrite>()),*] };
}

/// On the front end's output. The workarounds come first, since they match its exact shape.
const PRE_OPT: &[Descriptor] = rewrites![
    host::launch::RedirectLaunch,
    pre_opt::image_variables::DefineImageVariables,
    pre_opt::abi_version::RecordAbiVersion,
    pre_opt::wavefront_size::CheckWavefrontSize,
    workarounds::memory_effects::WidenMemoryEffects,
    fortran::debug_location::RepairLocation,
    fortran::static_local::HoistLocal,
    fortran::critical_name::RenameCriticalLock,
    fortran::atomic_update::UseHardwareAtomic,
    fortran::array_reduction::ReplaceReductionCallbacks,
    fortran::copyprivate::ConvertCopyprivate,
    fortran::loop_variable::BoundLoopVariable,
    fortran::callback_loop::ScheduleCallbackLoop,
    fortran::reduction_region::InlineReductionRegion,
    pre_opt::checked_malloc::CheckMalloc,
    pre_opt::math_intrinsic::CallMathFunction,
    pre_opt::link_support::LinkSupport,
    pre_opt::link_math::LinkMath,
    fortran::convergence::MarkConvergent,
    fortran::generic_kernel::FlattenGenericKernel,
    fortran::worker_region::PrepareRegionForWorkers,
    fortran::shared_local::ShareLocals,
    workarounds::narrow_shuffle::TruncateShuffle,
    workarounds::reduction_alignment::AlignReductionVariable,
    workarounds::teams_loop::SpreadTeamsLoop,
    workarounds::target_variable::CheckTargetVariable,
    workarounds::team_variable::ShareTeamVariable,
    workarounds::private_result::KeepResultPrivate,
    workarounds::empty_object::DefineEmptyObject,
    workarounds::overaligned_local::AlignSharedLocal,
    workarounds::empty_taskloop::DetectEmptyTaskloop,
    workarounds::final_query::HideFinalQuery,
    workarounds::sync_point::MarkSyncPoint,
    workarounds::static_guard::GuardLocalStatic,
    pre_opt::copyprivate::SizeCopyprivate,
    pre_opt::doacross::DispatchDoacross,
    pre_opt::combined_loop::FuseCombinedLoop,
    pre_opt::cyclic_loop::FlattenCyclicLoop,
    pre_opt::inline_region::InlineRegionBody,
    pre_opt::specialize_callees::SpecializeCallees,
    pre_opt::nested_region::CallNestedRegion,
    pre_opt::outermost_region::MarkOutermostRegion,
    pre_opt::bare_init::InitializeBareKernel,
    pre_opt::kernel_record::DefineKernelRecord,
    pre_opt::capture_by_value::CaptureByValue,
    simd::distribute_simd::SpreadDistributeSimd,
    array_reduction::ShareReductionArray,
    pre_opt::retain_stack_check::RetainStackCheck,
];

/// After inlining, and before LLVM unrolls or vectorizes loops.
const SIMPLIFIED: &[Descriptor] = rewrites![
    simd::atomic_sum::CombineAtomicSum,
    simd::team_simd::ShareTeamLoops,
    simd::warp_simd::ShareWarpLoop
];
const SIMPLIFIED_END: &[Descriptor] = rewrites![simd::remove_hint::RemoveVectorHint];

const POST_OPT: &[Descriptor] = rewrites![
    workarounds::local_address_space::RemoveLocalCast,
    post_opt::release_nested_body::ReleaseNestedBody,
    workarounds::indirect_call::TranslateIndirectCall,
    post_opt::limit_reduction_teams::LimitReductionTeams,
    post_opt::unroll_reduction::UnrollReduction,
    post_opt::grid_kernel::DescribeGridKernel,
    post_opt::streaming_loop::InterleaveStreamingLoop,
    post_opt::row_length::RecordRowLength,
    post_opt::reduction_parameters::RecordReductionParameters,
];

/// Before the link optimizes anything.
const LINK_START: &[Descriptor] = rewrites![
    link::stale_object::CheckStaleObject,
    link::rpc_client::MergeRpcClient,
    link::unused_lookup::RemoveUnusedLookup,
    link::serialize_locks::SerializeLockRegion,
    link::inline_budget::LimitInlining,
    link::inline_budget::LimitShuffleInlining,
    workarounds::memory_effects::WidenMemoryEffects,
];

/// Between the optimizer's steps, on one function.
const PEEPHOLE: &[Descriptor] = rewrites![
    workarounds::local_address_space::RemoveLocalCast,
    link::unused_wrapper::RemoveUnusedWrapper,
    link::inline_brokers::InlineBroker,
    link::inline_shuffles::InlineShuffles,
    link::dead_shared_state::RemoveDeadState,
    link::hoist_grid_size::HoistGridSize,
    link::barrier_elimination::EliminateBarriers,
];

const UNOPTIMIZED_LINK_END: &[Descriptor] = rewrites![link::unoptimized_inlining::ChooseInlining];

/// Only now are the functions that a kernel calls in their last form.
const LINK_END: &[Descriptor] = rewrites![
    link::missing_feature::ReportMissingFeature,
    workarounds::local_address_space::RemoveLocalCast,
    link::barrier_elimination::EliminateBarriers,
    workarounds::scalar_cache::BypassScalarCache,
    link::read_only_parameters::RecordReadOnlyParameters,
    link::stack_check::CheckStack,
    workarounds::unlowered_shared::RemoveUnloweredShared,
    link::publish_rpc_client::PublishRpcClient,
];

/// Under `-fno-offload-lto`, where the compiler's pipeline is the only one: these follow
/// [`PRE_OPT`], and those replace [`POST_OPT`].
const NO_LTO_START: &[Descriptor] = rewrites![
    workarounds::indirect_call::TranslateIndirectCall,
    pre_opt::link_runtime::LinkRuntime,
    workarounds::memory_effects::WidenMemoryEffects,
];
const NO_LTO_END: &[Descriptor] = rewrites![post_opt::embed_bitcode::EmbedBitcode];

/// As in plugin.cpp.
#[derive(Clone, Copy)]
#[repr(C)]
#[allow(dead_code, reason = "plugin.cpp constructs these")]
pub enum Phase {
    PreOpt,
    Simplified,
    PostOpt,
    LinkStart,
    Peephole,
    UnoptimizedLinkEnd,
    LinkEnd,
}

impl Phase {
    /// Returns whether the IR changed.
    pub fn run(self, scope: Scope) -> bool {
        let has_lto = || !scope.module.has_flag(abi::LINK_RUNTIME_FLAG);
        let lists: &[&[Descriptor]] = match self {
            Self::PreOpt if has_lto() => &[PRE_OPT],
            Self::PreOpt => &[PRE_OPT, NO_LTO_START],
            Self::Simplified if has_lto() => &[SIMPLIFIED, SIMPLIFIED_END],
            // The module has only those functions of the runtime that it has called so far.
            Self::Simplified => &[SIMPLIFIED_END],
            Self::PostOpt if has_lto() => &[POST_OPT],
            Self::PostOpt => &[LINK_END, NO_LTO_END],
            Self::LinkStart => &[LINK_START],
            Self::Peephole => &[PEEPHOLE],
            Self::UnoptimizedLinkEnd => &[UNOPTIMIZED_LINK_END],
            Self::LinkEnd => &[LINK_END],
        };
        let has_changed = lists.iter().fold(false, |has_changed, list| {
            run_rewrites(list, scope) | has_changed
        });
        // NVIDIA's linker prints an error and goes on.
        if matches!(self, Self::LinkStart | Self::LinkEnd) && HAS_REPORTED_ERROR.load(Relaxed) {
            std::process::exit(1);
        }
        has_changed
    }
}

pub fn find_rewrite(name: &[u8]) -> Option<&'static Descriptor> {
    let lists = [
        PRE_OPT,
        SIMPLIFIED,
        SIMPLIFIED_END,
        POST_OPT,
        LINK_START,
        PEEPHOLE,
        UNOPTIMIZED_LINK_END,
        LINK_END,
        NO_LTO_START,
        NO_LTO_END,
    ];
    lists
        .into_iter()
        .flatten()
        .find(|it| it.name.to_bytes() == name)
}

/// The full names of the rewrites that the user has disabled, or the first name that is unknown.
static DISABLED: LazyLock<Result<Vec<String>, String>> = LazyLock::new(|| {
    let list = std::env::var_os(DISABLE_VARIABLE).unwrap_or_default();
    let list = list.to_string_lossy();
    let names = list
        .split(',')
        .map(str::trim)
        .filter(|name| !name.is_empty());
    let check = |name: &str| {
        let full_name = format!("{NAME_PREFIX}{}", name.trim_start_matches(NAME_PREFIX));
        find_rewrite(full_name.as_bytes())
            .map(|_| full_name)
            .ok_or(name.to_owned())
    };
    names.map(check).collect()
});

/// Runs those of `rewrites` that are enabled. Returns whether the IR changed.
pub fn run_rewrites(rewrites: &[Descriptor], scope: Scope) -> bool {
    let Some(target) = scope.module.target() else {
        return false;
    };
    let disabled = match &*DISABLED {
        Ok(names) => names,
        Err(name) => {
            static REPORTED: std::sync::Once = std::sync::Once::new();
            let text =
                format!("devicertl: {DISABLE_VARIABLE} names `{name}`, which is not a rewrite");
            REPORTED.call_once(|| Location::new(scope.module, None).emit_error(&text));
            return false;
        }
    };
    let is_enabled = |it: &&Descriptor| {
        disabled
            .iter()
            .all(|name| name.as_bytes() != it.name.to_bytes())
    };
    rewrites
        .iter()
        .filter(is_enabled)
        .fold(false, |has_changed, it| it.run(scope, target) | has_changed)
}
