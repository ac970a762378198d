// Puts the phases of pipeline.rs in LLVM's pipelines, and gives each rewrite a name for `opt`.
#include "llvm/IR/Module.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Plugins/PassPlugin.h"
#include "llvm/Transforms/IPO/AlwaysInliner.h"
#include "llvm/Transforms/IPO/GlobalDCE.h"
#include "llvm/Transforms/Scalar/SROA.h"

using namespace llvm;

// As in pipeline.rs.
enum class Phase { PreOpt, Simplified, PostOpt, LinkStart, Peephole, UnoptimizedLinkEnd, LinkEnd };
struct Descriptor;

extern "C" const Descriptor *devicertl_find_rewrite(const char *name, size_t length);
extern "C" bool devicertl_run_rewrite(const Descriptor *rewrite, LLVMModuleRef module);
extern "C" bool devicertl_run_on_module(Phase phase, LLVMModuleRef module);
extern "C" bool devicertl_run_on_function(Phase phase, LLVMValueRef function);

namespace {
template <class Unit, class Key, auto runner> struct DevicertlPass : PassInfoMixin<DevicertlPass<Unit, Key, runner>> {
  Key key;
  DevicertlPass(Key key) : key(key) {}
  PreservedAnalyses run(Unit &unit, AnalysisManager<Unit> &) {
    return runner(key, wrap(&unit)) ? PreservedAnalyses::none() : PreservedAnalyses::all();
  }
  // The Rust side decides what `optnone` skips.
  static bool isRequired() { return true; }
};
using ModulePhase = DevicertlPass<Module, Phase, devicertl_run_on_module>;
using FunctionPhase = DevicertlPass<Function, Phase, devicertl_run_on_function>;
using SingleRewrite = DevicertlPass<Module, const Descriptor *, devicertl_run_rewrite>;

// A link splits aggregates only once, and the captures of nested constructs can need more rounds.
struct SplitKernelLocals : PassInfoMixin<SplitKernelLocals> {
  PreservedAnalyses run(Function &function, FunctionAnalysisManager &analyses) {
    if (!function.hasKernelCallingConv())
      return PreservedAnalyses::all();
    return SROAPass(SROAOptions::PreserveCFG).run(function, analyses);
  }
};

// AMD's back end would do this later, after the pass has seen which calls are direct.
struct InlineForAmd : PassInfoMixin<InlineForAmd> {
  PreservedAnalyses run(Module &module, ModuleAnalysisManager &analyses) {
    if (!module.getTargetTriple().isAMDGCN())
      return PreservedAnalyses::all();
    return AlwaysInlinerPass().run(module, analyses);
  }
};

// For AMD the drivers repeat `-fpass-plugin`, so that a builder is offered twice.
bool has_callbacks(PassBuilder &builder) {
  ModulePassManager unused;
  return !errorToBool(builder.parsePassPipeline(unused, "devicertl-launch"));
}

void register_callbacks(PassBuilder &builder) {
  if (has_callbacks(builder))
    return;
  builder.registerPipelineStartEPCallback(
      [](ModulePassManager &passes, auto...) { passes.addPass(ModulePhase(Phase::PreOpt)); });
  builder.registerOptimizerEarlyEPCallback(
      [](ModulePassManager &passes, auto...) { passes.addPass(ModulePhase(Phase::Simplified)); });
  builder.registerOptimizerLastEPCallback(
      [](ModulePassManager &passes, auto...) { passes.addPass(ModulePhase(Phase::PostOpt)); });
  builder.registerFullLinkTimeOptimizationEarlyEPCallback(
      [](ModulePassManager &passes, auto) { passes.addPass(ModulePhase(Phase::LinkStart)); });
  builder.registerPeepholeEPCallback([](FunctionPassManager &passes, auto) {
    passes.addPass(SplitKernelLocals());
    passes.addPass(FunctionPhase(Phase::Peephole));
  });
  builder.registerFullLinkTimeOptimizationLastEPCallback([](ModulePassManager &passes, auto level) {
    if (level == OptimizationLevel::O0) {
      passes.addPass(ModulePhase(Phase::UnoptimizedLinkEnd));
      passes.addPass(InlineForAmd());
    }
    passes.addPass(GlobalDCEPass());
    passes.addPass(ModulePhase(Phase::LinkEnd));
  });
  builder.registerPipelineParsingCallback([](StringRef name, ModulePassManager &passes, auto) {
    const Descriptor *rewrite = devicertl_find_rewrite(name.data(), name.size());
    if (rewrite)
      passes.addPass(SingleRewrite(rewrite));
    return rewrite != nullptr;
  });
}
} // namespace

static_assert(sizeof(PassPluginLibraryInfo) == 40, "PluginInfo in lib.rs has this size");

extern "C" PassPluginLibraryInfo devicertl_plugin_info() {
  return {LLVM_PLUGIN_API_VERSION, "devicertl", LLVM_VERSION_STRING, register_callbacks};
}
