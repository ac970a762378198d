// LLVM's analyses and utilities for loops. loops.rs documents them.
#include "llvm/Analysis/AssumptionCache.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include "llvm/Transforms/Utils/LoopSimplify.h"
#include "llvm/Transforms/Utils/LoopUtils.h"
#include "llvm/Transforms/Utils/ScalarEvolutionExpander.h"

using namespace llvm;

namespace {
struct AnalyzedLoop {
  TargetLibraryInfoImpl functions;
  TargetLibraryInfo library;
  AssumptionCache assumptions;
  DominatorTree dominators;
  LoopInfo loops;
  ScalarEvolution evolution;
  Loop *loop;

  AnalyzedLoop(Function &function, BasicBlock *latch)
      : functions(function.getParent()->getTargetTriple()), library(functions), assumptions(function), dominators(function),
        loops(dominators), evolution(function, library, assumptions, dominators, loops), loop(loops.getLoopFor(latch)) {}

  const SCEV *keep_expandable(const SCEV *expression) {
    Instruction *position = loop->getLoopPredecessor()->getTerminator();
    return SCEVExpander(evolution, "simd").isSafeToExpandAt(expression, position) ? expression : nullptr;
  }
};
} // namespace

extern "C" {
AnalyzedLoop *devicertl_analyze_loop(LLVMBasicBlockRef block) {
  BasicBlock *latch = unwrap(block);
  auto analyzed = std::make_unique<AnalyzedLoop>(*latch->getParent(), latch);
  Loop *loop = analyzed->loop;
  bool is_simple = loop && loop->getLoopLatch() == latch && loop->getExitingBlock() == latch && loop->getLoopPredecessor();
  return is_simple ? analyzed.release() : nullptr;
}

void devicertl_dispose_loop(AnalyzedLoop *analyzed) { delete analyzed; }

LLVMBasicBlockRef devicertl_get_loop_block(AnalyzedLoop *analyzed, size_t index) {
  return index < analyzed->loop->getNumBlocks() ? wrap(analyzed->loop->getBlocks()[index]) : nullptr;
}

const SCEV *devicertl_get_last_index(AnalyzedLoop *analyzed) {
  // Only through its function can LLVM be told that a loop ends.
  Function *function = analyzed->loop->getHeader()->getParent();
  AttributeList attributes = function->getAttributes();
  function->setWillReturn();
  const SCEV *count = analyzed->evolution.getBackedgeTakenCount(analyzed->loop);
  function->setAttributes(attributes);
  return isa<SCEVCouldNotCompute>(count) ? nullptr : analyzed->keep_expandable(count);
}

uint64_t devicertl_get_max_trip_count(AnalyzedLoop *analyzed) {
  return analyzed->evolution.getSmallConstantMaxTripCount(analyzed->loop);
}

void devicertl_get_progression(AnalyzedLoop *analyzed, LLVMValueRef value, bool ignores_overflow, const SCEV **parts) {
  if (!analyzed->evolution.isSCEVable(unwrap(value)->getType()))
    return;
  PredicatedScalarEvolution predicated(analyzed->evolution, *analyzed->loop);
  auto *progression = ignores_overflow ? predicated.getAsAddRec(unwrap(value)) : dyn_cast<SCEVAddRecExpr>(analyzed->evolution.getSCEV(unwrap(value)));
  if (progression && progression->getLoop() == analyzed->loop && progression->isAffine())
    for (int index : {0, 1})
      parts[index] = analyzed->keep_expandable(progression->getOperand(index));
}

const SCEV *devicertl_subtract(AnalyzedLoop *analyzed, const SCEV *left, const SCEV *right) {
  const SCEV *difference = left->getType() == right->getType() ? analyzed->evolution.getMinusSCEV(left, right) : nullptr;
  return isa_and_nonnull<SCEVCouldNotCompute>(difference) ? nullptr : difference;
}

LLVMValueRef devicertl_get_constant(const SCEV *expression) {
  auto *constant = dyn_cast<SCEVConstant>(expression);
  return constant ? wrap(constant->getValue()) : nullptr;
}

LLVMBasicBlockRef devicertl_canonicalize_loop(AnalyzedLoop *analyzed) {
  simplifyLoop(analyzed->loop, &analyzed->dominators, &analyzed->loops, nullptr, nullptr, nullptr, false);
  formLCSSARecursively(*analyzed->loop, analyzed->dominators, &analyzed->loops, nullptr);
  return wrap(analyzed->loop->getLoopPreheader());
}

LLVMValueRef devicertl_expand(AnalyzedLoop *analyzed, const SCEV *expression) {
  SCEVExpander expander(analyzed->evolution, "simd", /*PreserveLCSSA=*/false);
  expander.disableCanonicalMode();
  return wrap(expander.expandCodeFor(expression, nullptr, analyzed->loop->getLoopPreheader()->getTerminator()));
}

void devicertl_clone_blocks(LLVMBasicBlockRef *blocks, size_t count) {
  MutableArrayRef<BasicBlock *> region(reinterpret_cast<BasicBlock **>(blocks), count);
  ValueToValueMapTy values;
  for (BasicBlock *&block : region) {
    BasicBlock *clone = CloneBasicBlock(block, values, "", block->getParent());
    values[block] = clone;
    block = clone;
  }
  remapInstructionsInBlocks(region, values);
}

bool devicertl_has_loop_hint(LLVMValueRef branch, const char *name, size_t length) {
  MDNode *hint = findOptionMDForLoopID(unwrap<Instruction>(branch)->getMetadata(LLVMContext::MD_loop), StringRef(name, length));
  auto *flag = hint && hint->getNumOperands() == 2 ? mdconst::dyn_extract<ConstantInt>(hint->getOperand(1)) : nullptr;
  return hint && !(flag && flag->isZero());
}

void devicertl_remove_loop_hints(LLVMValueRef latch, const char *prefix, size_t length) {
  Instruction *branch = unwrap<Instruction>(latch);
  MDNode *hints = branch->getMetadata(LLVMContext::MD_loop);
  branch->setMetadata(LLVMContext::MD_loop, makePostTransformationMetadata(branch->getContext(), hints, StringRef(prefix, length), {}));
}
}
