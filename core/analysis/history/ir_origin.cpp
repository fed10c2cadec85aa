#include "analysis/history/ir_origin.h"

#include "analysis/compare/ir_diff.h"
#include "isa/opcode.h"
#include "support/text.h"

#include <algorithm>

namespace mirscope {
namespace {

constexpr std::size_t mostLines = 4;
constexpr std::string_view nameEnds = " ,):";

/// The name that follows `marker`, or nothing.
std::string_view nameAfter(std::string_view text, std::string_view marker) {
  const std::size_t at = text.find(marker);
  if (at == std::string_view::npos)
    return {};
  text.remove_prefix(at + marker.size());
  return text.substr(0,
                     text.starts_with('"') ? text.find('"', 1) + 1 : text.find_first_of(nameEnds));
}

/// Of `bb.1.loop (align 64)` or `bb.1 (%ir-block.7)`.
std::string_view irBlockOf(std::string_view label) {
  if (const std::string_view unnamed = nameAfter(label, "%ir-block."); !unnamed.empty())
    return unnamed;
  return consume(label, "bb.") ? nameAfter(label.substr(0, label.find(' ')), ".") : "";
}

bool mentions(std::string_view line, const std::string &word) {
  for (std::size_t at = line.find(word); at != std::string_view::npos; at = line.find(word, at + 1))
    if (const std::size_t end = at + word.size();
        end == line.size() || nameEnds.find(line[end]) != std::string_view::npos)
      return true;
  return false;
}

bool accesses(std::string_view line, std::string_view memory, std::string_view pointer) {
  const std::size_t equals = line.find(" = ");
  const std::string_view operation =
      trim(equals == std::string_view::npos ? line : line.substr(equals + 3));
  const bool loads = contains(memory, "load ");
  const bool stores = contains(memory, "store ");
  const bool fits =
      contains(operation, "call ") || (loads && operation.starts_with("load ")) ||
      (stores && operation.starts_with("store ")) ||
      (loads && (operation.starts_with("atomicrmw ") || operation.starts_with("cmpxchg ")));
  return fits && mentions(operation, "%" + std::string(pointer));
}

std::optional<std::int64_t> locationIn(std::string_view text, std::string_view marker) {
  return parseNumber<std::int64_t>(nameAfter(text, marker));
}

/// `!dbg !7` for the instruction's location, or nothing. Metadata is numbered across the module, so
/// work on other functions shifts it between the IR and the MIR. The shift is taken to be the only
/// one that gives every location of the MIR a line of the IR.
std::string irLocation(const std::vector<std::string_view> &lines, const Snapshot &mir,
                       const Instr &instr) {
  constexpr std::string_view marker = "debug-location !";
  const std::optional<std::int64_t> own = locationIn(instr.text(), marker);
  if (!own)
    return {};
  std::set<std::int64_t> inIr;
  for (const std::string_view line : lines)
    if (const auto location = locationIn(line, "!dbg !"); location && line.starts_with(' '))
      inIr.insert(*location);
  std::set<std::int64_t> inMir;
  for (const BlockRef &block : mir.blocks)
    for (const Instr *each : block->instrs)
      if (const auto location = locationIn(each->text(), marker);
          location && !isa::isDebug(each->opcode()))
        inMir.insert(*location);
  std::vector<std::int64_t> fitting;
  for (const std::int64_t candidate : inIr)
    if (std::all_of(inMir.rbegin(), inMir.rend(),
                    [&](std::int64_t each) { return inIr.contains(each - *own + candidate); }))
      fitting.push_back(candidate);
  return fitting.size() == 1 ? "!dbg !" + std::to_string(fitting.front()) : "";
}

/// The lines with the instruction's pointer, or else its location; those of its block if it has
/// any.
std::vector<std::size_t> candidates(const std::vector<std::string_view> &lines, const Instr &instr,
                                    std::string_view block, const Snapshot &mir) {
  const std::string_view memory = instr.syntax().memory;
  const std::string_view pointer = nameAfter(memory, "%ir.");
  const std::string location = irLocation(lines, mir, instr);
  if (pointer.empty() && location.empty())
    return {};
  std::vector<std::size_t> anywhere;
  std::vector<std::size_t> inBlock;
  std::string_view current = block;
  for (std::size_t i = 0; i < lines.size(); ++i) {
    if (!lines[i].starts_with(' ') && !lines[i].starts_with("define "))
      current = lines[i].substr(0, lines[i].find(':'));
    const bool fits =
        pointer.empty() ? mentions(lines[i], location) : accesses(lines[i], memory, pointer);
    if (fits)
      (current == block ? inBlock : anywhere).push_back(i);
  }
  return inBlock.empty() ? anywhere : inBlock;
}

void findAuthors(const FunctionTrace &function, PassIndex last, std::vector<IrLine> &lines) {
  std::vector<std::size_t> places(lines.size());
  std::ranges::transform(lines, places.begin(), &IrLine::line);
  for (PassIndex pass = last;
       function.irBefore(pass) &&
       !std::ranges::all_of(lines, [](const IrLine &line) { return line.addedBy.has_value(); });
       pass = idAt<PassIndex>(indexOf(pass) - 1)) {
    if (function.irBefore(pass) == function.pass(pass).ir)
      continue;
    const TextDiff diff = findIrDiff(function.irBefore(pass), function.pass(pass).ir);
    for (std::size_t i = 0; i < lines.size(); ++i) {
      if (lines[i].addedBy)
        continue;
      const auto pair = std::ranges::find(diff.lines, std::optional(places[i]), &TextPair::after);
      if (pair != diff.lines.end() && pair->before)
        places[i] = *pair->before;
      else
        lines[i].addedBy = pass;
    }
  }
}

} // namespace

IrOrigin findIrOrigin(const FunctionTrace &function, PassIndex selection, const Instr &instr,
                      const BlockHeader &block) {
  IrOrigin origin{.block = std::string(irBlockOf(block.label))};
  IrRef ir;
  for (std::size_t i = 0; i < indexOf(selection); ++i)
    if (function.passes[i]->ir && function.passes[i]->ir != ir) {
      ir = function.passes[i]->ir;
      origin.pass = idAt<PassIndex>(i);
    }
  if (!ir)
    return origin;
  const std::vector<std::string_view> lines = split(ir->text, '\n');
  const std::vector<std::size_t> found =
      candidates(lines, instr, origin.block, *function.pass(selection).mir);
  if (found.size() <= mostLines)
    for (const std::size_t line : found)
      origin.lines.push_back({line, std::string(trim(lines[line]))});
  findAuthors(function, *origin.pass, origin.lines);
  return origin;
}

} // namespace mirscope
