#include "fixes/context.h"

#include "capture/plugin.h"

#include <llvm/ADT/StringMap.h>
#include <llvm/CodeGen/TargetSubtargetInfo.h>
#include <llvm/Support/CommandLine.h>

namespace mirscope::fixes {
namespace {

using namespace llvm;

/// Numbers are the same on every subtarget, so one cache serves the whole process.
template <class NameOf>
unsigned numberNamed(StringMap<unsigned> &cache, StringRef name, unsigned count, NameOf nameOf) {
  if (const auto known = cache.find(name); known != cache.end())
    return known->second;
  for (unsigned number = 0; number < count; ++number)
    if (name == nameOf(number))
      return cache[name] = number;
  reportFatalUsageError("the linked LLVM has no " + name + ", which this fix needs");
}

} // namespace

Context::Context(MachineFunction &machineFunction, Pass &host, FixMode fixMode,
                 capture::Narrator &narrator, std::function<void()> stock)
    : function(machineFunction), registers(function.getRegInfo()),
      instrInfo(*function.getSubtarget().getInstrInfo()),
      regInfo(*function.getSubtarget().getRegisterInfo()), pass(host), mode(fixMode),
      runStock(std::move(stock)), narrator_(narrator),
      waveSize_(hasFeature("wavefrontsize32") && !hasFeature("wavefrontsize64") ? 32 : 64) {}

unsigned Context::opcode(StringRef name) const {
  static StringMap<unsigned> cache;
  return numberNamed(cache, name, instrInfo.getNumOpcodes(),
                     [this](unsigned number) { return instrInfo.getName(number); });
}

bool Context::is(const MachineInstr &instr, StringRef opcodeName) const {
  return instrInfo.getName(instr.getOpcode()) == opcodeName;
}

MCRegister Context::physical(StringRef name) const {
  static StringMap<unsigned> cache;
  return numberNamed(cache, name, regInfo.getNumRegs(),
                     [this](unsigned number) { return regInfo.getName(number); });
}

const TargetRegisterClass &Context::regClass(StringRef name) const {
  static StringMap<unsigned> cache;
  return *regInfo.getRegClass(
      numberNamed(cache, name, regInfo.getNumRegClasses(), [this](unsigned number) {
        return regInfo.getRegClassName(regInfo.getRegClass(number));
      }));
}

bool Context::hasFeature(StringRef name) const {
  return function.getSubtarget().checkFeatures(("+" + name).str());
}

std::string Context::forWave(StringRef stem, StringRef suffix) const {
  return (stem + "_B" + Twine(waveSize_) + suffix).str();
}

MCRegister Context::exec() const { return physical(waveSize_ == 32 ? "EXEC_LO" : "EXEC"); }

Register Context::newLaneMask() const {
  return registers.createVirtualRegister(&regClass(waveSize_ == 32 ? "SReg_32" : "SReg_64"));
}

MachineInstrBuilder Context::build(const Place &place, StringRef opcodeName,
                                   Register result) const {
  const MCInstrDesc &description = instrInfo.get(opcode(opcodeName));
  return result ? BuildMI(place.block, place.before, place.location, description, result)
                : BuildMI(place.block, place.before, place.location, description);
}

std::string Context::name(Register reg, unsigned subReg) const {
  std::string text;
  raw_string_ostream stream(text);
  stream << printReg(reg, &regInfo, 0, &registers);
  if (const auto parsed = reg.isPhysical() ? parseReg(text) : std::nullopt)
    text = compactName(*parsed);
  return subReg ? text + "." + regInfo.getSubRegIndexName(subReg) : text;
}

std::string Context::name(const MachineOperand &operand) const {
  if (operand.isReg())
    return name(operand.getReg(), operand.getSubReg());
  std::string text;
  raw_string_ostream stream(text);
  operand.print(stream, &regInfo);
  return text;
}

std::string Context::name(const MachineBasicBlock &block) {
  return fmt::format("bb.{}", block.getNumber());
}

std::string Context::opcodeName(const MachineInstr &instr) const {
  return instrInfo.getName(instr.getOpcode()).str();
}

void Context::tellAfter(const MachineInstr *inserted, const Instrs &looksAt, std::string sentence,
                        std::source_location where) {
  const std::string_view path = where.file_name();
  Decision decision{
      .key = fmt::format("{:x}", std::hash<std::string>()(sentence)),
      .source = CodeLine{std::string(path.substr(path.rfind("core/fixes/"))), where.line()}};
  decision.sentence = std::move(sentence);
  if (inserted)
    narrator_.decideAt(*inserted, std::move(decision), looksAt);
  else
    narrator_.decide(std::move(decision), looksAt);
}

void Context::note(std::string sentence) { narrator_.note(std::move(sentence)); }

void Context::refuse(const MachineInstr &instr, std::string_view why) {
  capture::Narrator::refuse(fmt::format("{}, {}: `{}`: {}", function.getName().str(),
                                        name(*instr.getParent()), narrator_.text(instr), why));
}

bool llvmFlag(StringRef name) {
  const auto *option = static_cast<cl::opt<bool> *>(cl::getRegisteredOptions().lookup(name));
  return option && option->getValue();
}

std::string counted(std::size_t count, std::string_view one, std::string_view many) {
  return fmt::format("{} {}", count, count == 1 ? one : many);
}

} // namespace mirscope::fixes
