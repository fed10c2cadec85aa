/// Which instructions a list of edits names, so that a large function's other ones cost no look-up.
#pragma once

#include "trace/edit.h"

#include <span>

namespace mirscope {

class EditedIds {
public:
  explicit EditedIds(std::span<const Edit> edits) : bits_(std::bit_ceil((64 * edits.size()) + 1)) {
    for (const Edit &edit : edits)
      std::visit([this](const auto &action) { this->addNamedBy(action); }, edit.action);
  }

  /// Rarely also true of an instruction that no edit names.
  bool mayContain(InstrId id) const { return bits_[indexOf(id) & (bits_.size() - 1)]; }

private:
  void add(InstrId id) { bits_[indexOf(id) & (bits_.size() - 1)] = true; }

  template <class Action> void addNamedBy(const Action &action) {
    if constexpr (requires { action.instr; })
      add(action.instr->id());
    if constexpr (requires { InstrId{action.id}; })
      add(action.id);
    if constexpr (requires { action.place; })
      if (action.place.after)
        add(*action.place.after);
  }

  std::vector<bool> bits_;
};

} // namespace mirscope
