#include "capture/recording.h"

#include "analysis/steps/replay.h"
#include "support/files.h"
#include "support/text.h"
#include "trace/lookup.h"

#include <gtest/gtest.h>

namespace mirscope::test {
namespace {

/// Drops what we print differently on purpose: layout, a `successors:` with none, the class of a
/// def that stands after the opcode, and the registers of a custom mask.
void addBodyLine(std::string_view text, std::vector<std::string> &lines) {
  std::string line(trim(text));
  if (line.empty() || line == "successors:")
    return;
  if (const std::size_t mask = line.find("CustomRegMask("); mask != std::string::npos)
    line.erase(mask, line.find(')', mask) - mask);
  for (std::size_t at = line.find("def "); at != std::string::npos;
       at = line.find("def ", at + 1)) {
    const std::size_t end = std::min(line.find_first_of(",({", at), line.find(" :: ", at));
    const std::size_t colon = line.find(':', at);
    if (colon < end && !line.substr(0, at).ends_with("un") && line.find('%', at) < colon)
      line.erase(colon, line.find_first_of(",( ", colon) - colon);
  }
  lines.push_back(std::move(line));
}

std::vector<std::pair<BlockId, std::vector<InstrId>>> orderOf(const Snapshot &snapshot) {
  std::vector<std::pair<BlockId, std::vector<InstrId>>> order;
  for (const BlockRef &block : snapshot.blocks) {
    std::vector<InstrId> &ids = order.emplace_back(block->header.id, 0).second;
    for (const Instr *instr : block->instrs)
      ids.push_back(instr->id());
  }
  return order;
}

} // namespace

Input inputFile(const std::filesystem::path &path) {
  return {path.filename(), path.extension() == ".mir" ? InputKind::Mir : InputKind::Ir,
          readFile(path)};
}

Input mirFunction(std::string_view body) {
  std::string text = "---\nname: f\ntracksRegLiveness: true\nbody: |\n";
  for (const std::string_view line : split(body, '\n'))
    text.append("  ").append(line).append("\n");
  return {"k.mir", InputKind::Mir, text + "...\n"};
}

Run recordRun(const Input &input, const std::vector<std::string> &flags) {
  return record({.flags = flags}, input).run();
}

const PassRun &passNamed(const Run &run, const std::string &name) {
  return run.functions.at(0).pass(findPass(run.functions.at(0), name));
}

std::map<std::string, std::vector<std::string>> bodiesIn(std::string_view mir) {
  std::map<std::string, std::vector<std::string>> bodies;
  std::string name;
  bool inBody = false;
  for (std::string_view line : split(mir, '\n')) {
    if (consume(line, "name:")) {
      name = trim(line);
      std::erase(name, '\'');
    } else if (line.starts_with("body:") || line == "...") {
      inBody = line != "...";
    } else if (inBody) {
      addBodyLine(line, bodies[name]);
    }
  }
  return bodies;
}

void expectBody(const Snapshot &snapshot, const std::vector<std::string> &expected) {
  const std::string body = printBody(snapshot);
  std::vector<std::string> lines;
  for (const std::string_view line : split(body, '\n'))
    addBodyLine(line, lines);
  for (std::size_t at = 0; at < std::min(lines.size(), expected.size()); ++at)
    ASSERT_EQ(lines[at], expected[at]);
  ASSERT_EQ(lines.size(), expected.size());
}

void expectEditsToReplay(const FunctionTrace &function) {
  for (std::size_t index = 1; index < function.passes.size(); ++index) {
    const PassRun &pass = *function.passes[index];
    const SnapshotRef before = function.mirBefore(idAt<PassIndex>(index));
    if (!pass.mir || (pass.mir == before && pass.details->edits.empty()))
      continue;
    EXPECT_TRUE(orderOf(*replayEdits(before, pass.details->edits, *pass.mir)) == orderOf(*pass.mir))
        << function.info.name << ": " << pass.name.argument;
  }
}

} // namespace mirscope::test
