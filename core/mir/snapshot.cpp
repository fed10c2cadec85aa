#include "mir/snapshot.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <unordered_map>

namespace mirscope {
namespace {

using BlockNumbers = std::unordered_map<BlockId, BlockNumber>;

void printHeader(const BlockHeader &header, const BlockNumbers &numbers, std::string &out) {
  out += header.label + ":\n";
  std::vector<std::string> successors;
  for (std::size_t i = 0; i < header.successors.size(); ++i) {
    const auto number = numbers.find(header.successors[i]);
    if (number == numbers.end())
      continue;
    successors.push_back(fmt::format("%bb.{}", indexOf(number->second)));
    if (i < header.probabilities.size())
      successors.back() += fmt::format("({:#010x})", header.probabilities[i]);
  }
  if (!successors.empty())
    out += fmt::format("  successors: {}\n", fmt::join(successors, ", "));
  if (!header.liveIns->empty())
    out += fmt::format("  liveins: {}\n", fmt::join(*header.liveIns, ", "));
  if (!successors.empty() || !header.liveIns->empty())
    out += '\n';
}

void printInstrs(const std::vector<const Instr *> &instrs, bool annotated, std::string &out) {
  for (std::size_t i = 0; i < instrs.size(); ++i) {
    const bool inside = instrs[i]->insideBundle();
    const bool continued = i + 1 < instrs.size() && instrs[i + 1]->insideBundle();
    out.append(inside ? "    " : "  ").append(instrs[i]->text());
    out += continued && !inside ? " {" : "";
    if (annotated && !instrs[i]->variable().empty())
      out.append(" ; ").append(instrs[i]->variable());
    out += '\n';
    if (inside && !continued)
      out += "  }\n";
  }
}

} // namespace

std::optional<Reg> FunctionState::registerOf(std::string_view key) const {
  const auto entry = info->find(key);
  return entry == info->end() ? std::nullopt : parseListedReg(entry->second);
}

const Instr *Snapshot::find(InstrId id) const {
  for (const BlockRef &block : blocks)
    if (const auto found = std::ranges::find(block->instrs, id, &Instr::id);
        found != block->instrs.end())
      return *found;
  return nullptr;
}

std::size_t Snapshot::instrCount() const {
  std::size_t count = 0;
  for (const BlockRef &block : blocks)
    count += block->instrs.size();
  return count;
}

std::string printBody(const Snapshot &snapshot, bool annotated) {
  BlockNumbers numbers;
  for (const BlockRef &block : snapshot.blocks)
    numbers.emplace(block->header.id, block->header.number);
  std::string out;
  for (const BlockRef &block : snapshot.blocks) {
    if (!out.empty())
      out += '\n';
    printHeader(block->header, numbers, out);
    printInstrs(block->instrs, annotated, out);
  }
  return out;
}

} // namespace mirscope
