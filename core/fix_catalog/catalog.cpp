#include "fix_catalog/catalog.h"

#include "support/error.h"
#include "support/installation.h"
#include "trace/lookup.h"

#include <fmt/format.h>

#include <algorithm>

namespace mirscope {
namespace {

FixInfo agprCopy() {
  return {
      .name = "agpr-copy",
      .change = "D140708",
      .title = "Copies into AGPRs on gfx908",
      .offShows = "a neighbour's value is forwarded",
      .background = "gfx908 can write an AGPR only from a VGPR or an immediate. So a copy from an "
                    "AGPR or an SGPR goes through a temporary VGPR, one element at a time, unless "
                    "an earlier write shows where the value came from.",
      .symptom = "A write to one element of a tuple often carries an implicit-def of the whole "
                 "tuple. Taking that for a write to the other elements gives them the wrong value, "
                 "and the verifier says nothing.",
      .bug = "A write to one element of an AGPR tuple is taken for a write to its neighbour too, "
             "so the copy gives the neighbour the wrong value.",
      .cure = "Only a write whose result is the element says where its value came from, so the "
              "other element is read from its AGPR, through a temporary.",
      .modes = {{FixMode::Off, "LLVM 16",
                 "Any V_ACCVGPR_WRITE that defines the element is forwarded, even one that defines "
                 "it only implicitly."},
                {FixMode::On, "LLVM 17 and later",
                 "A write is forwarded only if the element is its result. Any other change to the "
                 "element ends the search, and the copy goes through a temporary."},
                {FixMode::Review, "as first mailed",
                 "An implicit definition is skipped, and the search goes on for the real write."}},
      .stockPass = "postrapseudos",
      .defaultCpu = "gfx908",
      .sample = "fixes/agpr-copy.mir"};
}

FixInfo initExec() {
  return {
      .name = "init-exec",
      .change = "D94645",
      .title = "The initial EXEC mask and frame base registers",
      .offShows = "vector code runs before EXEC is set",
      .background = "Some shaders set their own EXEC mask on entry. The pseudo that asks for this "
                    "is lowered to scalar code at the top of its block, and nothing that runs per "
                    "lane may come before that code.",
      .symptom = "localstackalloc puts the vector arithmetic for a frame base register at the top "
                 "of the entry block too. Lanes that the new mask turns on then use an address "
                 "that was never computed for them, and the verifier says nothing.",
      .bug = "The vector add for a frame base register is put above the code that sets EXEC, so "
             "lanes that are turned on later have no address.",
      .cure = "EXEC is set up last, at the very top of the block, so every vector instruction runs "
              "with the lanes that later use its result.",
      .modes = {{FixMode::Off, "LLVM 11",
                 "The pseudo is lowered just after instruction selection, so frame base registers "
                 "are later put above it."},
                {FixMode::On, "LLVM 12 and later",
                 "The pseudo is lowered after frame base registers are made, so the EXEC setup "
                 "lands above them."}},
      .stockPass = "si-wqm",
      .defaultCpu = "gfx900",
      .sample = "fixes/init-exec.ll"};
}

FixInfo implicitDef() {
  return {.name = "implicit-def",
          .change = "D62342",
          .title = "CopyToReg of an undefined value",
          .offShows = "copies hide the undefined value from si-i1-copies",
          .background =
              "All undefined values of one type in a block share one SelectionDAG node. Where "
              "a CopyToReg passes it to a virtual register, the emitter can define that "
              "register with IMPLICIT_DEF and leave the copy out.",
          .symptom =
              "Behind a COPY, si-i1-copies no longer sees that a lane mask is undefined, and "
              "merges it with the defined ones. The code is right, but longer than it need be.",
          .bug = "An undefined lane mask reaches its PHI through a COPY, so si-i1-copies takes it "
                 "for a real value and emits mask logic that is not needed.",
          .cure = "Each PHI input is defined by an IMPLICIT_DEF of its own, so si-i1-copies sees "
                  "that it is undefined and merges nothing for it.",
          .modes = {{FixMode::Off, "LLVM 8",
                     "The copy is left out only where the undefined node has exactly one user."},
                    {FixMode::On, "LLVM 9 and later",
                     "The copy is left out however many users the undefined node has."}},
          .stockPass = "amdgpu-isel",
          .defaultCpu = "gfx900",
          .sample = "fixes/implicit-def.ll"};
}

FixInfo rematSubreg() {
  return {
      .name = "remat-subreg",
      .change = "D125657",
      .title = "Rematerializing a copy of a subregister",
      .offShows = "an invalid subregister index",
      .background = "Where the coalescer cannot join the two sides of a copy, it may repeat the "
                    "source's cheap definition in the copy's place. If that wrote only the part "
                    "that was copied, the destination stays narrow and the clone loses its index.",
      .symptom = "Another operand of the clone that names the same register keeps an index that "
                 "the narrow class does not have. The verifier rejects it; unverified, the "
                 "compiler crashes later.",
      .bug = "The rematerialized instruction keeps a subregister index on an operand whose "
             "register is now too narrow to have it, which is invalid MIR.",
      .cure = "The index goes from every operand that names the narrowed register, so the clone is "
              "valid for its class.",
      .modes = {{FixMode::Off, "LLVM 15", "The index is dropped from the result operand only."},
                {FixMode::On, "LLVM 16 and later",
                 "The index is dropped from every operand with the same register and index."}},
      .stockPass = "register-coalescer",
      .defaultCpu = "gfx900",
      .sample = "fixes/remat-subreg.mir"};
}

FixInfo phiCopies() {
  return {
      .name = "phi-copies",
      .change = "r371508, D67101",
      .title = "PHI copies around exec-mask control flow",
      .offShows = "a mask is used before it is defined",
      .background = "A PHI becomes a copy at the end of each predecessor and one at the top of its "
                    "block. But SI_IF defines its saved mask as a terminator, and SI_END_CF reads "
                    "it in the block's prologue: on the far side of both usual places.",
      .symptom = "The mask is copied before SI_IF has defined it, and SI_END_CF reads it before it "
                 "has been copied, so EXEC is restored from an undefined value.",
      .bug = "A PHI's copy of a saved mask is put above the SI_IF that defines that mask, so EXEC "
             "is later restored from an undefined value.",
      .cure = "Each copy of a mask comes after its definition and before its first reader, so "
              "SI_END_CF restores the lanes that SI_IF saved.",
      .modes = {{FixMode::Off, "LLVM 9",
                 "Source copies go before the first terminator, destination copies after the "
                 "prologue, and the EXEC restore at the top of its block."},
                {FixMode::On, "LLVM 10 and later",
                 "A source copy follows the pseudo that defines it, as a terminator. A destination "
                 "copy precedes its first reader, and the EXEC restore follows that copy and ends "
                 "its block."},
                {FixMode::Review, "as first mailed",
                 "A source copy follows the pseudo that defines it as a plain COPY, which may not "
                 "come after a terminator. The EXEC restore follows the mask's copy, with no new "
                 "block."}},
      .stockPass = "phi-node-elimination",
      .defaultCpu = "gfx900",
      .sample = "fixes/phi-copies.mir"};
}

} // namespace

const FixModeInfo *FixInfo::find(FixMode mode) const {
  const auto found = std::ranges::find(modes, mode, &FixModeInfo::mode);
  return found == modes.end() ? nullptr : &*found;
}

std::string FixInfo::reviewAddress() const {
  return fmt::format("https://reviews.llvm.org/{}", change.substr(change.rfind('D')));
}

const FixInfo *fixOf(const RunHeader &header) {
  const auto fix = header.fix ? std::ranges::find(fixCatalog(), header.fix->name, &FixInfo::name)
                              : fixCatalog().end();
  return fix == fixCatalog().end() ? nullptr : &*fix;
}

std::filesystem::path FixInfo::samplePath() const {
  return bundledFile(std::filesystem::path("samples") / sample);
}

std::span<const FixInfo> fixCatalog() {
  static const std::vector<FixInfo> table{agprCopy(), initExec(), implicitDef(), rematSubreg(),
                                          phiCopies()};
  return table;
}

const FixInfo &findFix(std::string_view name) {
  std::vector<std::string> names;
  std::string list;
  for (const FixInfo &fix : fixCatalog()) {
    if (fix.name == name)
      return fix;
    names.emplace_back(fix.name);
    list.append(list.empty() ? "" : ", ").append(fix.name);
  }
  const auto nearest = nearestName(name, names);
  throw UserError(fmt::format("there is no fix named '{}'{}; the fixes are {}", name,
                              nearest ? fmt::format(" (did you mean {}?)", *nearest) : "", list));
}

const FixInfo &findFix(const FixChoice &choice) {
  const FixInfo &fix = findFix(choice.name);
  if (!fix.find(choice.mode))
    throw UserError(fmt::format("{} has no {} mode, as {} was released the way it was reviewed; "
                                "try --mode off or --mode on",
                                fix.name, fixModeName(choice.mode), fix.change));
  return fix;
}

std::optional<FixMode> parseFixMode(std::string_view name) {
  for (const FixMode mode : {FixMode::Off, FixMode::On, FixMode::Review})
    if (fixModeName(mode) == name)
      return mode;
  return std::nullopt;
}

} // namespace mirscope
