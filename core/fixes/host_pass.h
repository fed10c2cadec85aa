/// Makes a pass of an algorithm.
#pragma once

#include "capture/plugin.h"
#include "trace/trace.h"

namespace mirscope::fixes {

class Context;

/// What an algorithm is promised, and must keep true.
enum class Contract : std::uint8_t {
  /// The analyses and properties of the stock pass, whose place it takes.
  AsStock,
  /// It needs live intervals, and keeps them and every other analysis right.
  KeepsIntervals,
  /// It needs nothing, and leaves the blocks and their edges alone.
  KeepsBlocks
};

struct HostedAlgorithm {
  void (*run)(Context &context) = nullptr;
  Contract contract = Contract::AsStock;
  FixMode mode = FixMode::On;
  std::string title;
};

/// `stock` and `narrator` must outlive the pass.
std::unique_ptr<llvm::Pass> makeHostPass(HostedAlgorithm algorithm, llvm::Pass &stock,
                                         capture::Narrator &narrator);

} // namespace mirscope::fixes
