#include "analysis/compare/diff.h"

#include "align/align.h"
#include "isa/opcode.h"
#include "support/ascending.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <limits>

namespace mirscope {
namespace {

constexpr std::uint32_t noPartner = std::numeric_limits<std::uint32_t>::max();

/// A row, without the cost of a listing.
struct Entry {
  const Block *block;
  const Instr *instr;

  bool isLabel() const { return instr == nullptr; }
  bool isDebug() const { return instr != nullptr && isa::isDebug(instr->text()); }
  std::uint32_t id() const { return isLabel() ? indexOf(block->header.id) : indexOf(instr->id()); }
  bool isSameAs(const Entry &other) const {
    return isLabel() == other.isLabel() &&
           ((!isLabel() && instr == other.instr) || id() == other.id());
  }
  bool differsFrom(const Entry &other) const {
    if (instr == nullptr)
      return block != other.block && block->header != other.block->header;
    return instr != other.instr && (instr->text() != other.instr->text() ||
                                    instr->insideBundle() != other.instr->insideBundle());
  }
};

std::vector<Entry> flatten(const Snapshot &snapshot) {
  std::vector<Entry> entries;
  entries.reserve(snapshot.instrCount() + snapshot.blocks.size());
  for (const BlockRef &block : snapshot.blocks) {
    entries.push_back({block.get(), nullptr});
    for (const Instr *instr : block->instrs)
      entries.push_back({block.get(), instr});
  }
  return entries;
}

class DiffBuilder {
public:
  DiffBuilder(const Snapshot &before, const Snapshot &after, Across across = Across::Passes)
      : later_(after), across_(across), before_(flatten(before)), after_(flatten(after)),
        partners_(after_.size(), noPartner), survives_(before_.size()),
        diff_{.renaming = Renaming(before, after, across)} {}

  Diff run() {
    pair();
    if (across_ == Across::Runs)
      matchRegisters();
    diff_.lines.reserve(before_.size() + after_.size());
    diff_.linesOfBefore.reserve(before_.size());
    diff_.linesOfAfter.reserve(after_.size());
    std::size_t before = 0;
    std::size_t after = 0;
    for (const std::uint32_t anchor : anchors()) {
      addGap(before, partners_[anchor], after, anchor);
      const Edited edited = countEdit(anchor);
      add(idAt<Row>(partners_[anchor]), idAt<Row>(anchor),
          edited == Edited::No ? Change::Same : Change::Changed);
      diff_.lines.back().renamed = edited == Edited::Quietly;
      before = partners_[anchor] + 1;
      after = anchor + 1;
    }
    addGap(before, before_.size(), after, after_.size());
    diff_.twins = {std::vector(before_.size(), Diff::noTwin),
                   std::vector(after_.size(), Diff::noTwin)};
    for (std::size_t row = 0; row < after_.size(); ++row)
      if (partners_[row] != noPartner) {
        diff_.twins[0][partners_[row]] = idAt<Row>(row);
        diff_.twins[1][row] = idAt<Row>(partners_[row]);
      }
    return std::move(diff_);
  }

private:
  void matchRegisters() {
    for (const bool results : {true, false})
      for (std::size_t row = 0; row < after_.size(); ++row)
        if (partners_[row] != noPartner && !after_[row].isLabel())
          diff_.renaming.match(*before_[partners_[row]].instr, *after_[row].instr, results);
  }

  /// Of a row of `after_` that has a partner.
  Edited countEdit(std::size_t row) {
    const Entry &is = after_[row];
    const Entry &was = before_[partners_[row]];
    if (across_ == Across::Passes && !is.differsFrom(was))
      return Edited::No;
    if (across_ == Across::Passes && !is.isLabel())
      diff_.renaming.findSurvivors(later_);
    const Edited edited = is.isLabel() ? diff_.renaming.compare(was.block->header, is.block->header)
                                       : diff_.renaming.compare(*was.instr, *is.instr).whole;
    if (edited != Edited::No)
      count(is, edited == Edited::Really ? diff_.counts.changed : diff_.counts.renamed);
    return edited;
  }

  void pair() {
    // Rows from 1, by the ids of instructions and of blocks. Made when first needed.
    std::optional<std::array<NumberMap<std::uint32_t>, 2>> rows;
    std::size_t next = 0;
    for (std::size_t i = 0; i < after_.size(); ++i) {
      const Entry &entry = after_[i];
      if (next >= before_.size() || !before_[next].isSameAs(entry)) {
        if (!rows) {
          rows.emplace();
          for (std::size_t row = before_.size(); row > 0; --row)
            (*rows)[before_[row - 1].isLabel() ? 1 : 0][before_[row - 1].id()] = row;
        }
        const std::uint32_t found = (*rows)[entry.isLabel() ? 1 : 0].get(entry.id());
        if (found == 0)
          continue;
        inOrder_ = inOrder_ && found > next;
        next = found - 1;
      }
      survives_[next] = true;
      partners_[i] = static_cast<std::uint32_t>(next++);
    }
  }

  /// A label outweighs its block, so an instruction that crosses it moves, and not the label.
  std::size_t weight(std::size_t row) const {
    if (after_[row].instr != nullptr)
      return after_[row].isDebug() ? 0 : 1;
    return 1 +
           std::max(after_[row].block->instrs.size(), before_[partners_[row]].block->instrs.size());
  }

  /// The rows of `after_` that stay put: the heaviest subsequence whose partners are in order.
  std::vector<std::uint32_t> anchors() const {
    if (!inOrder_)
      return heaviestAscending(
          after_.size(), before_.size(),
          [&](std::size_t row) {
            return partners_[row] != noPartner ? std::optional(partners_[row]) : std::nullopt;
          },
          [&](std::size_t row) { return weight(row); });
    std::vector<std::uint32_t> rows;
    for (std::uint32_t row = 0; row < after_.size(); ++row)
      if (partners_[row] != noPartner)
        rows.push_back(row);
    return rows;
  }

  void addGap(std::size_t before, std::size_t beforeEnd, std::size_t after, std::size_t afterEnd) {
    for (; before < beforeEnd; ++before) {
      if (!survives_[before])
        count(before_[before], diff_.counts.removed);
      add(idAt<Row>(before), {}, survives_[before] ? Change::MovedAway : Change::Removed);
    }
    for (; after < afterEnd; ++after) {
      const Entry &entry = after_[after];
      const bool moved = partners_[after] != noPartner;
      count(entry, moved ? diff_.counts.moved : diff_.counts.inserted);
      if (moved && entry.instr != nullptr)
        countEdit(after);
      add({}, idAt<Row>(after), moved ? Change::MovedHere : Change::Inserted);
    }
  }

  void count(const Entry &entry, std::size_t &instrs) {
    if (!entry.isDebug())
      ++(entry.instr != nullptr ? instrs : diff_.counts.blocks);
  }

  void add(std::optional<Row> before, std::optional<Row> after, Change change) {
    const auto line = idAt<Line>(diff_.lines.size());
    if (before)
      diff_.linesOfBefore.push_back(line);
    if (after)
      diff_.linesOfAfter.push_back(line);
    diff_.lines.push_back({before, after, change});
  }

  const Snapshot &later_;
  Across across_;
  std::vector<Entry> before_;
  std::vector<Entry> after_;
  std::vector<std::uint32_t> partners_;
  std::vector<bool> survives_;
  bool inOrder_ = true;
  Diff diff_;
};

} // namespace

std::string_view changeName(Change change) {
  constexpr std::array<std::string_view, 6> names{"same",    "changed",    "inserted",
                                                  "removed", "moved-away", "moved-here"};
  return names.at(indexOf(change));
}

std::string DiffCounts::summary() const {
  std::string text;
  for (const auto &[sign, count] : {std::pair('+', inserted), {'-', removed}, {'~', changed}})
    if (count > 0)
      text += fmt::format(" {}{}", sign, count);
  for (const auto &[word, count] : {std::pair("moved", moved), {"renamed", renamed}})
    if (count > 0)
      text += fmt::format("{} {} {}", text.empty() ? "" : ",", count, word);
  if (text.empty() && blocks > 0)
    text = fmt::format(" {} block{}", blocks, blocks == 1 ? "" : "s");
  return text.empty() ? text : text.substr(1);
}

Diff findDiff(const Listing &before, const Listing &after) {
  return DiffBuilder(before.snapshot(), after.snapshot()).run();
}

Diff findDiffAcrossRuns(const Listing &first, const Listing &second) {
  const SnapshotRef aligned = alignTo(first.snapshotRef(), second.snapshot());
  return DiffBuilder(first.snapshot(), *aligned, Across::Runs).run();
}

std::vector<LineRange> findQuietStretches(const Diff &diff) {
  constexpr std::size_t context = 3;
  constexpr std::size_t leastFolded = 6;
  constexpr std::size_t shortFunction = 30;
  std::vector<LineRange> stretches;
  const std::size_t count = diff.lines.size();
  for (std::size_t first = 0, end = 0; first < count && count > shortFunction; first = end + 1) {
    for (end = first; end < count && diff.lines[end].isQuiet();)
      ++end;
    const std::size_t from = first == 0 ? 0 : first + context;
    const std::size_t to = end == count ? end : end - std::min(end, context);
    if (from + leastFolded <= to && end - first < count)
      stretches.push_back({idAt<Line>(from), idAt<Line>(to)});
  }
  return stretches;
}

DiffCounts countChanges(const SnapshotRef &before, const SnapshotRef &after) {
  const Snapshot none;
  if (before == after)
    return {};
  return DiffBuilder(before ? *before : none, after ? *after : none).run().counts;
}

std::vector<bool> changedOperands(const Instr &instr, const Instr &other) {
  const Syntax &mine = instr.syntax();
  const Syntax &theirs = other.syntax();
  std::vector<bool> changed(mine.operands.size(), true);
  auto next = theirs.operands.begin();
  for (std::size_t i = 0; i < changed.size(); ++i) {
    const auto same = [&](const Operand &operand) {
      return theirs.text(operand) == mine.text(mine.operands[i]);
    };
    if (changed.size() == theirs.operands.size()) {
      changed[i] = !same(theirs.operands[i]);
    } else if (const auto found = std::find_if(next, theirs.operands.end(), same);
               found != theirs.operands.end()) {
      changed[i] = false;
      next = found + 1;
    }
  }
  return changed;
}

} // namespace mirscope
