#include "mir/target.h"

#include <algorithm>
#include <array>

namespace mirscope {
namespace {

constexpr std::array<std::string_view, indexOf(Trait::Atomic) + 1> namesOfTraits{
    "terminator",
    "branch",
    "conditional-branch",
    "indirect-branch",
    "barrier",
    "return",
    "call",
    "may-load",
    "may-store",
    "side-effects",
    "commutable",
    "convergent",
    "pseudo",
    "meta",
    "move-immediate",
    "move-register",
    "rematerializable",
    "compare",
    "generic",
    "salu",
    "valu",
    "smem",
    "vmem",
    "lds",
    "export",
    "dpp",
    "sdwa",
    "mai",
    "wqm",
    "disable-wqm",
    "spill",
    "atomic"};

constexpr auto namesOfRoles = std::to_array<std::string_view>({"",
                                                               "src0",
                                                               "src1",
                                                               "src2",
                                                               "src0_modifiers",
                                                               "src1_modifiers",
                                                               "src2_modifiers",
                                                               "literal",
                                                               "old",
                                                               "offset",
                                                               "hint",
                                                               "mask",
                                                               "clamp",
                                                               "omod",
                                                               "mirror",
                                                               "bitop3",
                                                               "dst_sel",
                                                               "dst_unused",
                                                               "src0_sel",
                                                               "src1_sel",
                                                               "dpp_ctrl",
                                                               "row_mask",
                                                               "bank_mask",
                                                               "bound_ctrl",
                                                               "vaddr",
                                                               "saddr",
                                                               "soffset",
                                                               "srsrc",
                                                               "data"});
static_assert(namesOfRoles.size() == indexOf(OperandRole::Data) + 1);

} // namespace

std::vector<std::string_view> traitNames(Traits traits) {
  std::vector<std::string_view> names;
  for (std::size_t i = 0; i < namesOfTraits.size(); ++i)
    if (traits.has(idAt<Trait>(i)))
      names.push_back(namesOfTraits[i]);
  return names;
}

std::optional<Trait> traitNamed(std::string_view name) {
  const auto *found = std::ranges::find(namesOfTraits, name);
  return found == namesOfTraits.end() ? std::nullopt
                                      : std::optional(idAt<Trait>(found - namesOfTraits.begin()));
}

std::string_view operandRoleName(OperandRole role) { return namesOfRoles.at(indexOf(role)); }

OperandRole operandRoleNamed(std::string_view name) {
  const auto *found = std::ranges::find(namesOfRoles, name);
  return idAt<OperandRole>(found == namesOfRoles.end() ? 0 : found - namesOfRoles.begin());
}

} // namespace mirscope
