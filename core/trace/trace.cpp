#include "trace/trace.h"

#include "support/hash.h"
#include "support/text.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace mirscope {

std::string_view fixModeName(FixMode mode) {
  constexpr std::array<std::string_view, 3> names{"off", "on", "review"};
  return names.at(indexOf(mode));
}

SnapshotRef FunctionTrace::mirBefore(PassIndex index) const {
  return index == PassIndex{} ? nullptr : passes.at(indexOf(index) - 1)->mir;
}

IrRef FunctionTrace::irBefore(PassIndex index) const {
  return index == PassIndex{} ? nullptr : passes.at(indexOf(index) - 1)->ir;
}

std::string FunctionTrace::label(PassIndex index) const {
  const PassName &name = pass(index).name;
  const bool repeated = std::ranges::any_of(passes, [&](const PassRef &other) {
    return other->name.instance > 0 && other->name.argument == name.argument;
  });
  return repeated ? name.numbered() : name.argument;
}

std::optional<unsigned> Compiler::release() const {
  return parseNumber<unsigned>(version.substr(0, version.find('.')));
}

std::string Compiler::describe() const {
  const std::string name = version.empty() ? "unknown compiler" : "LLVM " + version;
  return path.empty() ? name : fmt::format("{} ({})", name, path);
}

std::string storedOutput(std::string_view output) {
  if (!output.starts_with("\177ELF"))
    return std::string(output);
  return fmt::format("an object file of {} bytes, with the hash {:08x}\n", output.size(),
                     hashText(output));
}

bool Trace::contains(const Position &position) const {
  return indexOf(position.run) < runs.size() &&
         indexOf(position.function) < run(position.run).functions.size() &&
         indexOf(position.pass) < run(position.run).function(position.function).passes.size();
}

} // namespace mirscope
