#include "capture/call_stack.h"

#include "capture/symbols.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/SmallVector.h>

#include <unwind.h>

#include <algorithm>
#include <array>
#include <deque>
#include <map>

namespace mirscope::capture {
namespace {

using Address = std::uintptr_t;

constexpr std::size_t maxFrames = 32;
constexpr std::size_t maxNames = 12;

struct Frame {
  Address returnAddress = 0;
  /// Where the stack keeps it, on a processor whose calls push it.
  const Address *slot = nullptr;

  const std::string &function() const { return functionAt(returnAddress - 1); }
};

[[gnu::no_sanitize("address")]] Address peek(const Address *slot) { return *slot; }

bool endsPass(const Frame &frame) {
  const std::string &name = frame.function();
  return name == "MachineFunctionPass::runOnFunction" || name.ends_with("PassManager::runOnModule");
}

std::vector<Frame> unwind() {
  std::vector<Frame> frames;
  const auto visit = [](_Unwind_Context *context, void *into) {
    auto &found = *static_cast<std::vector<Frame> *>(into);
    if (const Address address = _Unwind_GetIP(context))
      found.push_back({address, std::bit_cast<const Address *>(_Unwind_GetCFA(context)) - 1});
    const bool more = found.empty() || (found.size() < maxFrames && !endsPass(found.back()));
    return more ? _URC_NO_REASON : _URC_END_OF_STACK;
  };
  _Unwind_Backtrace(visit, &frames);
  return frames;
}

bool isOurs(std::string_view name) {
  return name.empty() || name.starts_with("__wrap_") || name.starts_with("capture::") ||
         name.starts_with("function_ref::");
}

bool isPlumbing(std::string_view name) {
  constexpr auto prefixes = std::to_array<std::string_view>(
      {"ilist_", "iplist", "BuildMI", "MachineBasicBlock::insert", "MachineBasicBlock::erase",
       "MachineBasicBlock::remove_instr", "MachineBasicBlock::splice", "MachineInstr::erase",
       "MachineInstr::remove", "MachineInstr::moveBefore",
       "MachineIRBuilder::", "CSEMIRBuilder::", "MIBundleBuilder::", "fixes::Context::"});
  return std::ranges::any_of(prefixes, [&](std::string_view it) { return name.starts_with(it); });
}

const CallStackRef &intern(const std::vector<Frame> &frames) {
  static std::map<CallStack, CallStackRef> known;
  CallStack names;
  for (const Frame &frame : frames) {
    const std::string &name = frame.function();
    const bool dull = names.empty() ? isPlumbing(name) : name == names.back();
    if (!dull && !isOurs(name) && !endsPass(frame) && names.size() < maxNames)
      names.push_back(name);
  }
  CallStackRef &stack = known[names];
  if (!stack && !names.empty())
    stack = std::make_shared<const CallStack>(std::move(names));
  return stack;
}

/// Unwinding takes tens of microseconds, and a pass comes by the same few paths again and again.
/// So each path is kept as the stack slots of its return addresses, and is known again by reading
/// those slots.
class KnownPaths {
public:
  const CallStackRef *find(const Address *firstSlot) const {
    const Node *node = roots_.lookup(firstSlot);
    while (node != nullptr && node->stack == nullptr) {
      const auto *next = std::ranges::find(node->callers, peek(node->slot), &Caller::returnAddress);
      node = next == node->callers.end() ? nullptr : next->node;
    }
    return node != nullptr ? node->stack : nullptr;
  }

  void add(const Address *firstSlot, const std::vector<Frame> &frames, const CallStackRef &stack) {
    const auto first = std::ranges::find(frames, firstSlot, &Frame::slot);
    const auto isInSlot = [](const Frame &it) { return peek(it.slot) == it.returnAddress; };
    if (first == frames.end() || !std::all_of(first, frames.end(), isInSlot))
      return;
    Node **link = &roots_[firstSlot];
    for (auto frame = first; frame != frames.end(); ++frame) {
      // A frame whose size varies puts its caller's slot elsewhere.
      if (*link == nullptr || (*link)->slot != frame->slot)
        *link = &nodes_.emplace_back(Node{frame->slot});
      auto &callers = (*link)->callers;
      auto *caller = std::ranges::find(callers, frame->returnAddress, &Caller::returnAddress);
      if (caller == callers.end())
        caller = callers.insert(caller, Caller{frame->returnAddress});
      link = &caller->node;
    }
    *link = &nodes_.emplace_back(Node{.stack = &stack});
  }

private:
  struct Node;
  struct Caller {
    Address returnAddress = 0;
    Node *node = nullptr;
  };
  struct Node {
    const Address *slot = nullptr;
    llvm::SmallVector<Caller, 1> callers;
    /// Set where the path ends.
    const CallStackRef *stack = nullptr;
  };

  llvm::DenseMap<const Address *, Node *> roots_;
  std::deque<Node> nodes_;
};

} // namespace

[[gnu::noinline]] const CallStackRef &currentCallStack() {
  static KnownPaths paths;
  const Address *returnSlot = static_cast<const Address *>(__builtin_frame_address(0)) + 1;
  if (const CallStackRef *known = paths.find(returnSlot))
    return *known;
  const std::vector<Frame> frames = unwind();
  const CallStackRef &stack = intern(frames);
  paths.add(returnSlot, frames, stack);
  return stack;
}

CallStack wholeCallStack() {
  CallStack names;
  for (const Frame &frame : unwind())
    if (!isOurs(frame.function()))
      names.push_back(frame.function());
  return names;
}

} // namespace mirscope::capture
