// Expands the pseudos of an allocated function, top to bottom. The order matters, as what an
// earlier one became is what a later copy finds when it looks back.
#include "fixes/agpr_copy/forwarding.h"
#include "fixes/agpr_copy/temporaries.h"
#include "fixes/algorithms.h"

#include <llvm/CodeGen/TargetSubtargetInfo.h>

namespace mirscope::fixes {
namespace {

using namespace llvm;

/// One 32-bit move of a copy.
struct Element {
  MCRegister to;
  MCRegister from;
  bool definesTuple = false;
  bool killsSource = false;
};

struct AgprCopy {
  MachineInstr &instr;
  MCRegister destination;
  MCRegister source;
  bool overlaps = false;
  bool upwards = true;
  /// In the order in which they are made.
  std::vector<Element> elements;

  bool isTuple() const { return elements.size() > 1; }
};

/// The 32-bit registers of `kind` that make up `reg`, low to high. A low half stands for its whole.
std::vector<MCRegister> dwordsOf(const Context &context, MCRegister reg, StringRef kind) {
  const TargetRegisterClass &dword = context.regClass(kind);
  std::vector<MCRegister> parts;
  for (const MCRegister part : context.regInfo.subregs_inclusive(reg))
    if (dword.contains(part))
      parts.push_back(part);
  if (parts.empty() && StringRef(context.regInfo.getName(reg)).ends_with("_LO16"))
    copy_if(context.regInfo.superregs(reg), std::back_inserter(parts),
            [&](MCRegister whole) { return dword.contains(whole); });
  sort(parts, [&](MCRegister a, MCRegister b) {
    return hardwareIndex(context, a) < hardwareIndex(context, b);
  });
  return parts;
}

/// Empty for a copy that moves nothing, goes elsewhere, or is illegal.
std::optional<AgprCopy> asAgprCopy(const Context &context, MachineInstr &instr) {
  if (!instr.isCopy() || instr.allDefsAreDead() || instr.getOperand(1).isUndef())
    return std::nullopt;
  const Register destination = instr.getOperand(0).getReg();
  const Register source = instr.getOperand(1).getReg();
  if (!destination.isPhysical() || !source.isPhysical() || destination == source)
    return std::nullopt;
  const auto to = dwordsOf(context, destination, "AGPR_32");
  std::vector<MCRegister> from;
  for (const char *kind : {"AGPR_32", "VGPR_32", "SReg_32"})
    if (!to.empty() && from.empty())
      from = dwordsOf(context, source, kind);
  if (to.empty() || to.size() != from.size())
    return std::nullopt;

  AgprCopy copy{instr, destination, source, context.regInfo.regsOverlap(destination, source),
                hardwareIndex(context, destination) <= hardwareIndex(context, source)};
  for (const auto &[toPart, fromPart] : zip(to, from))
    copy.elements.push_back({toPart, fromPart});
  if (!copy.upwards)
    std::ranges::reverse(copy.elements);
  copy.elements.front().definesTuple = copy.isTuple();
  copy.elements.back().killsSource = instr.getOperand(1).isKill() && !copy.overlaps;
  return copy;
}

class Expansion {
public:
  explicit Expansion(Context &context) : context_(context), temporaries_(context) {}

  void expand(const AgprCopy &copy) {
    announce(copy);
    for (const Element &element : copy.elements) {
      if (context_.regClass("VGPR_32").contains(element.from))
        writeDirectly(copy, element);
      else if (!forward(copy, element))
        writeThroughTemporary(copy, element);
    }
    retire(copy);
  }

private:
  void announce(const AgprCopy &copy) {
    const std::string what =
        fmt::format("{} to {}", context_.name(copy.source), context_.name(copy.destination));
    if (!copy.isTuple()) {
      context_.tell({&copy.instr}, "Expand the copy of {}.", what);
      return;
    }
    context_.tell({&copy.instr}, "Split the copy of {} into {} elements, {}.{}", what,
                  copy.elements.size(), copy.upwards ? "low to high" : "high to low",
                  copy.overlaps ? " The two overlap, so no earlier write is forwarded." : "");
  }

  /// The implicit operands on the tuples keep both whole for liveness while they are half moved.
  static void defineTuple(const MachineInstrBuilder &write, const AgprCopy &copy,
                          const Element &element) {
    if (element.definesTuple)
      write.addReg(copy.destination, RegState::ImplicitDefine);
  }

  static void readTuple(const MachineInstrBuilder &reader, const AgprCopy &copy,
                        const Element &element) {
    if (copy.isTuple())
      reader.addReg(copy.source, RegState::Implicit | getKillRegState(element.killsSource));
  }

  void writeDirectly(const AgprCopy &copy, const Element &element) {
    const auto write =
        context_.build(copy.instr, agprWrite, element.to)
            .addReg(element.from, getKillRegState(element.killsSource && !copy.isTuple()));
    defineTuple(write, copy, element);
    readTuple(write, copy, element);
    context_.tell({write}, "{} is a VGPR: write it straight to {}.", context_.name(element.from),
                  context_.name(element.to));
  }

  bool forward(const AgprCopy &copy, const Element &element) {
    if (copy.overlaps || !context_.regClass("AGPR_32").contains(element.from))
      return false;
    const MachineOperand *input = findForwardedInput(context_, copy.instr, element.from);
    if (!input)
      return false;
    const auto write = context_.build(copy.instr, agprWrite, element.to).add(*input);
    defineTuple(write, copy, element);
    readTuple(write, copy, element);
    context_.tell({write, input->getParent()}, "Forward {}: write it to {}, with no temporary.",
                  context_.name(*input), context_.name(element.to));
    return true;
  }

  void writeThroughTemporary(const AgprCopy &copy, const Element &element) {
    const MCRegister temporary = temporaries_.choose(copy.instr, element.to);
    const bool fromAgpr = context_.regClass("AGPR_32").contains(element.from);
    const auto read =
        context_.build(copy.instr, fromAgpr ? "V_ACCVGPR_READ_B32_e64" : "V_MOV_B32_e32", temporary)
            .addReg(element.from, getKillRegState(element.killsSource));
    readTuple(read, copy, element);
    context_.tell({read}, "Insert the {} of {} into {}.", fromAgpr ? "read" : "move",
                  context_.name(element.from), context_.name(temporary));
    const auto write =
        context_.build(copy.instr, agprWrite, element.to).addReg(temporary, RegState::Kill);
    defineTuple(write, copy, element);
    context_.tell({write}, "Insert the write of {} to {}.", context_.name(temporary),
                  context_.name(element.to));
  }

  void retire(const AgprCopy &copy) {
    MachineInstr &last = *std::prev(Place(copy.instr).before);
    const bool handsOver = !copy.instr.implicit_operands().empty();
    for (MachineOperand operand : copy.instr.implicit_operands()) {
      // Killing a register that holds the destination would end the value just written.
      const bool spares = operand.isReg() && operand.isKill() &&
                          context_.regInfo.regsOverlap(copy.destination, operand.getReg());
      last.addOperand(operand);
      if (spares)
        last.getOperand(last.getNumOperands() - 1).setIsKill(false);
    }
    copy.instr.eraseFromParent();
    context_.tell({&last}, "Erase the copy to {}{}.", context_.name(copy.destination),
                  handsOver ? ", and put its implicit operands on the last write" : "");
  }

  Context &context_;
  Temporaries temporaries_;
};

/// `%wide = SUBREG_TO_REG 0, %narrow, index` is a copy into a part, or nothing but liveness.
void expandSubregToReg(const Context &context, MachineInstr &instr) {
  const Register whole = instr.getOperand(0).getReg();
  const MachineOperand &source = instr.getOperand(2);
  const MCRegister part = context.regInfo.getSubReg(whole, instr.getOperand(3).getImm());
  if (instr.allDefsAreDead() || source.getReg() == part) {
    instr.setDesc(context.instrInfo.get(TargetOpcode::KILL));
    instr.removeOperand(3);
    instr.removeOperand(1);
    return;
  }
  context.instrInfo.copyPhysReg(*instr.getParent(), instr, instr.getDebugLoc(), part,
                                source.getReg(), source.isKill());
  std::prev(Place(instr).before)->addRegisterDefined(whole);
  instr.eraseFromParent();
}

bool expandAsStock(const Context &context, MachineInstr &instr) {
  if (!instr.isPseudo())
    return false;
  if (context.instrInfo.expandPostRAPseudo(instr))
    return true;
  if (instr.isCopy())
    context.instrInfo.lowerCopy(&instr, &context.regInfo);
  else if (instr.isSubregToReg())
    expandSubregToReg(context, instr);
  else
    return false;
  return true;
}

/// Empty where AGPR copies are indirect.
std::string whyNotIndirect(const Context &context) {
  const std::string cpu = context.function.getSubtarget().getCPU().str();
  if (!context.hasFeature("mai-insts"))
    return fmt::format("{} has no AGPRs", cpu.empty() ? "the default CPU" : cpu);
  if (context.hasFeature("gfx90a-insts"))
    return fmt::format("{} can write an AGPR straight from any register", cpu);
  return "";
}

} // namespace

void expandAgprCopies(Context &context) {
  const std::string obstacle = whyNotIndirect(context);
  Expansion expansion(context);
  std::size_t copies = 0;
  Instrs others;
  const auto tellOthers = [&] {
    if (!others.empty())
      context.tell(others, "LLVM's own code expands {}, with no copy into an AGPR to decide.",
                   counted(others.size(), "other pseudo", "other pseudos"));
    others.clear();
  };
  for (MachineBasicBlock &block : context.function) {
    for (MachineInstr &instr : make_early_inc_range(block)) {
      if (const auto copy = obstacle.empty() ? asAgprCopy(context, instr) : std::nullopt) {
        tellOthers();
        expansion.expand(*copy);
        ++copies;
      } else if (expandAsStock(context, instr)) {
        others.push_back(&instr);
      }
    }
  }
  tellOthers();
  if (!obstacle.empty())
    context.note(fmt::format("agpr-copy does not apply, as {}; try -mcpu=gfx908.", obstacle));
  else if (copies == 0)
    context.note("agpr-copy does not apply, as this function copies nothing into an AGPR.");
}

} // namespace mirscope::fixes
