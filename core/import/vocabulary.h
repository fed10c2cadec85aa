/// The names of the target that some imported text uses.
#pragma once

#include "trace/trace.h"

#include <unordered_set>

namespace mirscope {

class NameSet {
public:
  void add(std::string_view name) {
    if (!names_.contains(name))
      names_.emplace(name);
  }
  std::size_t size() const { return names_.size(); }
  std::vector<std::string> list() const { return {names_.begin(), names_.end()}; }

private:
  std::unordered_set<std::string, NameHash, std::equal_to<>> names_;
};

struct Vocabulary {
  NameSet opcodes;
  NameSet classes;
  NameSet regMasks;
  /// The masks that have no name but whose registers a dump listed in full.
  ByName<std::vector<std::string>> listedMasks;

  std::size_t size() const { return opcodes.size() + classes.size() + regMasks.size(); }
};

} // namespace mirscope
