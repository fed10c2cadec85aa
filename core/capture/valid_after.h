/// The analyses that a pass kept valid. Nothing is computed for this, and no analysis lives longer
/// for it.
#pragma once

#include <llvm/IR/LegacyPassManagers.h>

namespace mirscope::capture {

/// Null where there is none, or `pass` has made it stale.
inline llvm::Pass *validAfter(llvm::Pass &pass, llvm::AnalysisID analysis) {
  if (pass.getPassID() == analysis)
    return &pass;
  llvm::PMDataManager &manager = pass.getResolver()->getPMDataManager();
  const llvm::AnalysisUsage &usage = *manager.getTopLevelManager()->findAnalysisUsage(&pass);
  const bool kept =
      usage.getPreservesAll() || llvm::is_contained(usage.getPreservedSet(), analysis);
  return kept ? manager.getAvailableAnalysis()->lookup(analysis) : nullptr;
}

template <class Wrapper> Wrapper *validAfter(llvm::Pass &pass) {
  return static_cast<Wrapper *>(validAfter(pass, &Wrapper::ID));
}

} // namespace mirscope::capture
