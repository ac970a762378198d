// The utilities of LLVM that its C interface lacks. utilities.rs documents them.
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Bitcode/BitcodeWriter.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/PassManager.h"
#include "llvm/Linker/Linker.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Transforms/IPO/GlobalDCE.h"
#include "llvm/Transforms/IPO/Internalize.h"
#include "llvm/Transforms/Scalar/SROA.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include "llvm/Transforms/Utils/CodeExtractor.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

using namespace llvm;

extern "C" {
LLVMValueRef devicertl_clone_function(LLVMValueRef function) {
  ValueToValueMapTy values;
  Function *clone = CloneFunction(unwrap<Function>(function), values);
  clone->setLinkage(GlobalValue::InternalLinkage);
  return wrap(clone);
}

void devicertl_inline_call(LLVMValueRef call) {
  InlineFunctionInfo info;
  InlineFunction(*unwrap<CallBase>(call), info);
}

LLVMBasicBlockRef devicertl_split_block(LLVMValueRef first) {
  Instruction *instruction = unwrap<Instruction>(first);
  return wrap(instruction->getParent()->splitBasicBlock(instruction));
}

LLVMValueRef devicertl_outline_blocks(LLVMBasicBlockRef *blocks, size_t count) {
  ArrayRef<BasicBlock *> region(reinterpret_cast<BasicBlock **>(blocks), count);
  return wrap(CodeExtractor(region).extractCodeRegion(CodeExtractorAnalysisCache(*region[0]->getParent())));
}

void devicertl_move_to_entry(LLVMValueRef value) {
  Instruction *instruction = unwrap<Instruction>(value);
  instruction->moveBefore(instruction->getFunction()->getEntryBlock().begin());
}

void devicertl_move_before(LLVMValueRef value, LLVMValueRef position) {
  unwrap<Instruction>(value)->moveBefore(unwrap<Instruction>(position)->getIterator());
}

void devicertl_promote_locals(LLVMValueRef function) {
  FunctionAnalysisManager analyses;
  PassBuilder().registerFunctionAnalyses(analyses);
  SROAPass(SROAOptions::PreserveCFG).run(*unwrap<Function>(function), analyses);
}

void devicertl_remove_parameter_attributes(LLVMValueRef value) {
  Argument *parameter = unwrap<Argument>(value);
  Function *function = parameter->getParent();
  function->setAttributes(function->getAttributes().removeParamAttributes(function->getContext(), parameter->getArgNo()));
}

void devicertl_drop_flags(LLVMValueRef value) { unwrap<Instruction>(value)->dropPoisonGeneratingAnnotations(); }

bool devicertl_may_write_memory(LLVMValueRef value) {
  auto *intrinsic = dyn_cast<IntrinsicInst>(unwrap(value));
  return unwrap<Instruction>(value)->mayWriteToMemory() && !(intrinsic && intrinsic->isAssumeLikeIntrinsic());
}

bool devicertl_has_foreign_location(LLVMValueRef value) {
  Instruction *instruction = unwrap<Instruction>(value);
  DISubprogram *scope = instruction->getFunction()->getSubprogram();
  const DebugLoc &location = instruction->getDebugLoc();
  return location ? location->getInlinedAtScope()->getSubprogram() != scope : scope && isa<CallBase>(instruction);
}

void devicertl_adopt_location(LLVMValueRef value) {
  Instruction *instruction = unwrap<Instruction>(value);
  DISubprogram *scope = instruction->getFunction()->getSubprogram();
  unsigned line = instruction->getDebugLoc() ? instruction->getDebugLoc().getLine() : 0;
  instruction->setDebugLoc(scope ? DILocation::get(scope->getContext(), line, 0, scope) : nullptr);
}

void devicertl_request_unrolling(LLVMValueRef latch, unsigned factor) {
  Instruction *branch = unwrap<Instruction>(latch);
  LLVMContext &context = branch->getContext();
  Constant *count = ConstantInt::get(Type::getInt32Ty(context), factor);
  MDNode *request = MDNode::get(context, {MDString::get(context, "llvm.loop.unroll.count"), ConstantAsMetadata::get(count)});
  MDNode *hints = branch->getMetadata(LLVMContext::MD_loop);
  branch->setMetadata(LLVMContext::MD_loop, makePostTransformationMetadata(context, hints, {}, request));
}

void devicertl_add_constructor(LLVMValueRef function) {
  Function *constructor = unwrap<Function>(function);
  appendToGlobalCtors(*constructor->getParent(), constructor, /*Priority=*/0);
}

void devicertl_set_retained(LLVMValueRef value, bool is_retained) {
  GlobalValue *global = unwrap<GlobalValue>(value);
  if (is_retained)
    appendToCompilerUsed(*global->getParent(), global);
  else
    removeFromUsedLists(*global->getParent(), [&](Constant *used) { return used == global; });
}

void devicertl_remove_dead_globals(LLVMModuleRef module) {
  ModuleAnalysisManager unused;
  GlobalDCEPass().run(*unwrap(module), unused);
}

bool devicertl_link_library(LLVMModuleRef module, LLVMModuleRef library, bool only_needed) {
  std::unique_ptr<Module> source(unwrap(library));
  source->setDataLayout(unwrap(module)->getDataLayout());
  source->setTargetTriple(unwrap(module)->getTargetTriple());
  while (!source->named_metadata_empty())
    source->eraseNamedMetadata(&*source->named_metadata_begin());
  auto internalize = [=](Module &linked, const StringSet<> &names) {
    if (only_needed)
      internalizeModule(linked, [&](const GlobalValue &global) {
        return !names.contains(global.getName()) || global.hasProtectedVisibility();
      });
  };
  return !Linker::linkModules(*unwrap(module), std::move(source), only_needed ? Linker::LinkOnlyNeeded : Linker::None, internalize);
}

void devicertl_embed_bitcode(LLVMModuleRef module) {
  embedBitcodeInModule(*unwrap(module), MemoryBufferRef(), /*EmbedBitcode=*/true, /*EmbedCmdline=*/false, {});
}

void devicertl_emit_remark(const char *rewrite, bool is_applied, LLVMValueRef function, LLVMMetadataRef location, const char *text, size_t length) {
  Function *scope = unwrap<Function>(function);
  DiagnosticLocation line = location ? DiagnosticLocation(DebugLoc(unwrap<DILocation>(location))) : scope->getSubprogram();
  if (is_applied)
    scope->getContext().diagnose(OptimizationRemark(rewrite, "Applied", line, &scope->front()) << StringRef(text, length));
  else
    scope->getContext().diagnose(OptimizationRemarkMissed(rewrite, "Missed", line, &scope->front()) << StringRef(text, length));
}

void devicertl_emit_error(LLVMModuleRef module, LLVMValueRef function, LLVMMetadataRef location, const char *text, size_t length) {
  LLVMContext &context = unwrap(module)->getContext();
  if (!function)
    return context.emitError(StringRef(text, length));
  DebugLoc line(cast_or_null<DILocation>(unwrap(location)));
  context.diagnose(DiagnosticInfoUnsupported(*unwrap<Function>(function), StringRef(text, length), line));
}
}
