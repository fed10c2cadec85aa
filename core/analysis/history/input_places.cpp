#include "analysis/history/input_places.h"

#include "mir/file.h"
#include "support/text.h"

#include <algorithm>

namespace mirscope {
namespace {

std::size_t lineNumberOf(std::string_view text, std::string_view part) {
  return 1 + std::ranges::count(text.substr(0, part.data() - text.data()), '\n');
}

/// Returns whether the body has exactly the blocks and opcodes of `read`.
bool pairBody(std::string_view body, std::size_t number, const Snapshot &read,
              InputPlaces &places) {
  std::vector<const Instr *> instrs;
  for (const BlockRef &block : read.blocks)
    instrs.insert(instrs.end(), block->instrs.begin(), block->instrs.end());
  auto next = instrs.begin();
  --number;
  for (const std::string_view whole : split(body, '\n')) {
    ++number;
    std::string_view line = trim(whole);
    if (line.empty() || startsWithAny(line, {";", "#", "}", "successors:", "liveins:"}))
      continue;
    if (consume(line, "bb.")) {
      const auto block =
          parseNumber<std::uint32_t>(line.substr(0, line.find_first_not_of("0123456789")));
      if (!block || places.blocks.size() == read.blocks.size())
        return false;
      const BlockId id = read.blocks[places.blocks.size()]->header.id;
      places.blocks.emplace(BlockNumber{*block}, id);
      continue;
    }
    consumeEnd(line, "{");
    const Syntax written =
        parseInstruction(trim(contains(line, "\"") ? line : line.substr(0, line.find(';'))));
    if (next == instrs.end() || written.opcode != (*next)->opcode())
      return false;
    places.instrLines[(*next)->id()] = number;
    for (std::size_t i = 0; i < std::min(written.operands.size(), (*next)->operands().size()); ++i)
      if (const Operand &operand = written.operands[i];
          operand.isReg() && operand.reg().isVirtual() && (*next)->operands()[i].isReg())
        places.registers.try_emplace(operand.reg().whole(), (*next)->operands()[i].reg().whole());
    ++next;
  }
  return next == instrs.end();
}

} // namespace

InputPlaces findInputPlaces(const Run &run, FunctionIndex function) {
  const FunctionTrace &trace = run.function(function);
  const std::string_view text = run.header.input.content;
  InputPlaces places;
  if (run.header.input.kind == InputKind::Ir)
    for (const std::string_view line : split(text, '\n'))
      if (trim(line).starts_with("define ") &&
          containsAny(line, {"@" + trace.info.name + "(", "@\"" + trace.info.name + "\"("}))
        places.firstLine = lineNumberOf(text, line);
  if (run.header.input.kind != InputKind::Mir || trace.passes.empty() || !trace.passes.front()->mir)
    return places;
  const MirFile file = scanMirFile(text);
  const MirDocument *document = file.find(trace.info.name);
  if (document == nullptr)
    return places;
  if (document->body.empty() || !pairBody(document->body, lineNumberOf(text, document->body),
                                          *trace.passes.front()->mir, places))
    places = {};
  places.firstLine = lineNumberOf(text, document->text);
  return places;
}

} // namespace mirscope
