#include "capture/assembly.h"

#include "capture/function_tracker.h"
#include "support/text.h"

#include <llvm/CodeGen/AsmPrinter.h>
#include <llvm/CodeGen/AsmPrinterHandler.h>

#include <span>

namespace mirscope::capture {
namespace {

bool isCode(const AssemblyLine &line) {
  const std::string_view text = trim(line.text);
  return !text.empty() && !text.starts_with(';') && !text.starts_with('.') && !text.ends_with(':');
}

void linkMembers(const llvm::MachineInstr &head, std::span<AssemblyLine> lines,
                 const FunctionTracker &tracker) {
  std::vector<const llvm::MachineInstr *> members;
  for (const llvm::MachineInstr *at = &head; at->isBundledWithSucc();)
    if (at = at->getNextNode(); !at->isMetaInstruction())
      members.push_back(at);
  if (std::ranges::count_if(lines, isCode) != std::ssize(members))
    return;
  auto member = members.begin();
  for (AssemblyLine &line : lines)
    if (isCode(line))
      line.instr = tracker.find(*member++);
}

} // namespace

class AssemblyReader::Handler final : public llvm::AsmPrinterHandler {
public:
  explicit Handler(AssemblyReader &reader) : reader_(reader) {}

  void beginInstruction(const llvm::MachineInstr *instr) override {
    reader_.spans_.push_back({instr, reader_.output_.size(), reader_.output_.size()});
  }
  void endInstruction() override { reader_.spans_.back().end = reader_.output_.size(); }
  void beginFunction(const llvm::MachineFunction *) override {}
  void endFunction(const llvm::MachineFunction *) override {}
  void endModule() override {}

private:
  AssemblyReader &reader_;
};

bool isAssemblyPrinter(const llvm::Pass &pass) {
  return pass.getPassName().ends_with(" Assembly Printer");
}

void AssemblyReader::attach(llvm::Pass &printer) {
  static_cast<llvm::AsmPrinter &>(printer).addAsmPrinterHandler(std::make_unique<Handler>(*this));
}

void AssemblyReader::beginFunction() {
  functionBegin_ = output_.size();
  spans_.clear();
}

std::vector<AssemblyLine> AssemblyReader::endFunction(const FunctionTracker &tracker) const {
  std::vector<AssemblyLine> lines;
  std::size_t done = functionBegin_;
  const auto addUpTo = [&](std::size_t end, std::optional<InstrId> instr) {
    for (const std::string_view line : split({output_.data() + done, end - done}, '\n'))
      lines.push_back({std::string(line), instr});
    done = end;
  };
  for (const Span &span : spans_) {
    addUpTo(span.begin, std::nullopt);
    const std::size_t first = lines.size();
    addUpTo(span.end, tracker.find(span.instr));
    if (span.instr->isBundle())
      linkMembers(*span.instr, std::span(lines).subspan(first), tracker);
  }
  addUpTo(output_.size(), std::nullopt);
  return lines;
}

} // namespace mirscope::capture
