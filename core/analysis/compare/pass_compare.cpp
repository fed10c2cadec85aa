#include "analysis/compare/pass_compare.h"

#include "align/align.h"
#include "analysis/compare/common_spelling.h"
#include "analysis/compare/ir_diff.h"
#include "support/error.h"
#include "support/text.h"

#include <fmt/format.h>

#include <array>

namespace mirscope {
namespace {

using BlockNumbers = std::unordered_map<BlockId, std::size_t>;

std::string labelLine(const BlockHeader &header, BlockNumbers &numbers) {
  std::string line = header.label + ':';
  // No weights mean even ones, and a dump has none at -O0.
  const auto [least, most] = std::ranges::minmax_element(header.probabilities);
  const bool isUneven = !header.probabilities.empty() && *most - *least > 1;
  for (std::size_t i = 0; i < header.successors.size(); ++i) {
    line += fmt::format("{}%bb.{}", i == 0 ? " successors: " : ", ", numbers[header.successors[i]]);
    if (isUneven && i < header.probabilities.size())
      line += fmt::format("({:#010x})", header.probabilities[i]);
  }
  for (std::size_t i = 0; i < header.liveIns->size(); ++i)
    line += (i == 0 ? " liveins: " : ", ") + header.liveIns->at(i);
  return line;
}

Lines mirLines(const Snapshot &snapshot) {
  BlockNumbers numbers;
  for (const BlockRef &block : snapshot.blocks)
    numbers[block->header.id] = indexOf(block->header.number);
  Lines lines;
  for (const BlockRef &block : snapshot.blocks) {
    lines.push_back(labelLine(block->header, numbers));
    for (const Instr *instr : block->instrs)
      lines.push_back(std::string(instr->insideBundle() ? "    " : "  ").append(instr->text()));
  }
  return lines;
}

Lines assemblyLines(const PassRun &pass) {
  Lines lines;
  for (const AssemblyLine &line : pass.details->assembly)
    if (std::optional<std::string> code = codeOfAssembly(line.text))
      lines.push_back(std::move(*code));
  return lines;
}

Lines linesOf(const PassRun &pass, Form form) {
  if (form == Form::Assembly)
    return assemblyLines(pass);
  return form == Form::Mir ? mirLines(*pass.mir) : irLines(pass.ir);
}

/// The lines of `own`, for comparing with `other`.
Lines linesAgainst(const Moment &own, const Moment &other, Form form) {
  const PassRun &pass = own.passRun();
  Lines lines = linesOf(pass, form);
  if ((pass.identity == Provenance::Inferred) != (other.passRun().identity == Provenance::Inferred))
    spellAsLogsDo(lines, pass.mir && pass.mir->state.properties.contains("TracksLiveness"));
  if (&own.run != &other.run && mayDifferInSpelling(own.run, other.run))
    respell(lines, form);
  return lines;
}

void markMoves(const Diff &rows, TextDiff &diff) {
  for (TextPair &line : diff.lines) {
    if (line.change == Change::Removed &&
        rows.line(rows.lineOfBefore(idAt<Row>(*line.before))).change == Change::MovedAway) {
      line.change = Change::MovedAway;
      --diff.counts.removed;
    } else if (line.change == Change::Inserted &&
               rows.line(rows.lineOfAfter(idAt<Row>(*line.after))).change == Change::MovedHere) {
      line.change = Change::MovedHere;
      --diff.counts.inserted;
      ++diff.counts.moved;
    }
  }
}

/// Also pairs what stands between two pairs, where as many instructions go as come: most often
/// each has become another opcode.
LinePairs pairRows(const Diff &rows, bool withReplacements) {
  LinePairs pairs;
  std::vector<std::size_t> removed;
  std::vector<std::size_t> inserted;
  for (const DiffLine &line : rows.lines) {
    if (line.change == Change::Removed)
      removed.push_back(indexOf(*line.before));
    if (line.change == Change::Inserted)
      inserted.push_back(indexOf(*line.after));
    if (line.change != Change::Same && line.change != Change::Changed)
      continue;
    if (withReplacements && removed.size() == inserted.size())
      for (std::size_t i = 0; i < removed.size(); ++i)
        pairs.push_back({removed[i], inserted[i]});
    removed.clear();
    inserted.clear();
    pairs.push_back({indexOf(*line.before), indexOf(*line.after)});
  }
  return pairs;
}

TextDiff compareMir(const Moment &a, const Moment &b, Lines before, Lines after) {
  const SnapshotRef &first = a.passRun().mir;
  const SnapshotRef &second = b.passRun().mir;
  const bool oneRun = &a.trace() == &b.trace();
  const Diff rows = findDiff(
      Listing(first, a.run.target, a.trace().info.subtarget),
      Listing(oneRun ? second : alignTo(first, *second), b.run.target, b.trace().info.subtarget));
  TextDiff diff = findTextDiff(std::move(before), std::move(after), pairRows(rows, !oneRun));
  markMoves(rows, diff);
  return diff;
}

Provenance pairingOf(const Moment &a, const Moment &b, Form form) {
  if (form != Form::Mir || &a.trace() != &b.trace())
    return Provenance::Inferred;
  Provenance weakest = Provenance::Captured;
  for (std::size_t i = indexOf(std::min(a.pass, b.pass)); i < indexOf(std::max(a.pass, b.pass));
       ++i)
    weakest = std::max(weakest, a.trace().passes[i + 1]->identity);
  return weakest;
}

} // namespace

std::string_view formName(Form form) {
  constexpr std::array<std::string_view, 3> names{"IR", "MIR", "assembly"};
  return names.at(indexOf(form));
}

std::optional<Form> commonForm(const PassRun &a, const PassRun &b) {
  if (!a.details->assembly.empty() && !b.details->assembly.empty())
    return Form::Assembly;
  if (a.mir && b.mir)
    return Form::Mir;
  return a.ir && b.ir ? std::optional(Form::Ir) : std::nullopt;
}

std::optional<std::string> codeOfAssembly(std::string_view line) {
  const std::string_view text = trim(line.substr(0, line.find(';')));
  if (text.starts_with(".LBB") && text.ends_with(':'))
    return std::string(text);
  if ((!text.empty() && !text.starts_with('.') && !text.ends_with(':')) ||
      (text.starts_with(".amdhsa_") && !text.starts_with(".amdhsa_kernel ")))
    return std::string("  ").append(text);
  return std::nullopt;
}

bool sameCode(const Moment &a, const Moment &b, Form form) {
  if (form == Form::Mir && a.passRun().mir->instrCount() != b.passRun().mir->instrCount())
    return false;
  return sameButForNumbering(linesAgainst(a, b, form), linesAgainst(b, a, form));
}

PassComparison comparePasses(const Moment &a, const Moment &b) {
  const std::optional<Form> form = commonForm(a.passRun(), b.passRun());
  if (!form)
    throw UserError(fmt::format("{} and {} cannot be compared, as only one leaves MIR; try two IR "
                                "passes or two machine passes",
                                a.trace().label(a.pass), b.trace().label(b.pass)));
  Lines before = linesAgainst(a, b, *form);
  Lines after = linesAgainst(b, a, *form);
  PassComparison result{
      .form = *form, .pairing = pairingOf(a, b, *form), .same = sameButForNumbering(before, after)};
  if (*form == Form::Mir && !result.same) {
    result.diff = compareMir(a, b, std::move(before), std::move(after));
    return result;
  }
  const LinePairs pairs = pairLines(before, after);
  result.diff = findTextDiff(std::move(before), std::move(after), pairs);
  return result;
}

} // namespace mirscope
