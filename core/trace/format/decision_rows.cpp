#include "trace/format/decision_rows.h"

#include <cstdlib>

namespace mirscope {
namespace {

std::string nameOrNothing(Reg reg) { return reg == Reg{} ? "" : mirName(reg); }

void writeRegisters(JsonWriter &out, const std::vector<Reg> &registers) {
  out.list([&] {
    for (const Reg reg : registers)
      out.value(mirName(reg));
  });
}

void writeRow(JsonWriter &out, const AllocatorDecision &it, std::size_t edits) {
  out.value(allocatorKindNames.at(indexOf(it.kind)));
  out.value(allocatorCauseNames.at(indexOf(it.cause)));
  out.value(edits);
  out.value(nameOrNothing(it.reg));
  out.value(it.bits);
  out.value(fmt::format("{:.3g}", it.weight));
  out.value(nameOrNothing(it.place));
  out.value(nameOrNothing(it.other));
  if (it.products.empty() && !it.instr && it.holders.empty())
    return;
  out.value(splitKindNames.at(indexOf(it.split)));
  writeRegisters(out, it.products);
  out.value(it.instr);
  for (const Holder &holder : it.holders) {
    out.value(mirName(holder.candidate));
    writeRegisters(out, holder.heldBy);
  }
}

void writeRow(JsonWriter &out, const SchedulerDecision &it, std::size_t edits) {
  out.value(schedulerKindNames.at(indexOf(it.kind)));
  out.value(schedulerStageNames.at(indexOf(it.stage)));
  out.value(edits);
  out.value(it.block);
  if (it.kind != SchedulerDecision::Kind::Schedule)
    return;
  out.value(it.aim);
  out.value(it.waves);
  out.value(it.picks);
  out.value(it.needs);
}

template <class Enum>
bool readName(const Json &in, std::span<const std::string_view> names, Enum &to) {
  const auto found = std::ranges::find(names, in.get_ref<const std::string &>());
  to = found == names.end() ? Enum{} : idAt<Enum>(found - names.begin());
  return found != names.end();
}

Reg regOrNothing(const Json &in) {
  return in.get_ref<const std::string &>().empty() ? Reg{} : in.get<Reg>();
}

bool readRow(const Json &row, AllocatorDecision &it) {
  readName(row.at(1), allocatorCauseNames, it.cause);
  it.reg = regOrNothing(row.at(3));
  row.at(4).get_to(it.bits);
  it.weight = std::strtof(row.at(5).get_ref<const std::string &>().c_str(), nullptr);
  it.place = regOrNothing(row.at(6));
  it.other = regOrNothing(row.at(7));
  if (row.size() > 8) {
    readName(row.at(8), splitKindNames, it.split);
    row.at(9).get_to(it.products);
    row.at(10).get_to(it.instr);
  }
  for (std::size_t i = 11; i < row.size(); i += 2)
    it.holders.push_back({row.at(i).get<Reg>(), row.at(i + 1).get<std::vector<Reg>>()});
  return readName(row.at(0), allocatorKindNames, it.kind);
}

bool readRow(const Json &row, SchedulerDecision &it) {
  row.at(3).get_to(it.block);
  if (row.size() > 4) {
    row.at(4).get_to(it.aim);
    row.at(5).get_to(it.waves);
    row.at(6).get_to(it.picks);
    row.at(7).get_to(it.needs);
  }
  return readName(row.at(0), schedulerKindNames, it.kind) &&
         readName(row.at(1), schedulerStageNames, it.stage);
}

template <class Decisions>
void writeRows(JsonWriter &out, std::string_view key, const std::optional<Decisions> &decisions) {
  if (!decisions)
    return;
  out.key(key).list([&] {
    std::size_t done = 0;
    for (const auto &it : *decisions)
      out.list([&] { writeRow(out, it, it.editsDone - std::exchange(done, it.editsDone)); });
  });
}

template <class Decisions> std::optional<Decisions> readRows(const Json &in, const char *key) {
  const auto rows = in.find(key);
  if (rows == in.end())
    return std::nullopt;
  Decisions decisions;
  decisions.reserve(rows->size());
  std::size_t done = 0;
  for (const Json &row : *rows) {
    if (!readRow(row, decisions.emplace_back()))
      return std::nullopt;
    decisions.back().editsDone = done += row.at(2).get<std::uint32_t>();
  }
  return decisions;
}

} // namespace

void writeDecisionRows(JsonWriter &out, const PassDetails &pass) {
  writeRows(out, "allocation", pass.allocation);
  writeRows(out, "schedule", pass.schedule);
}

void readDecisionRows(const Json &in, PassDetails &pass) {
  if (pass.decisions.empty())
    pass.allocation = readRows<Allocation>(in, "allocation");
  if (pass.decisions.empty() && !pass.allocation)
    pass.schedule = readRows<Schedule>(in, "schedule");
}

} // namespace mirscope
