#include "capture/symbols.h"

#include "support/text.h"

#include <llvm/Demangle/Demangle.h>
#include <llvm/Object/ELF.h>
#include <llvm/Support/MemoryBuffer.h>

#include <sys/auxv.h>

#include <algorithm>
#include <unordered_map>

namespace mirscope::capture {
namespace {

struct Symbol {
  std::uintptr_t start = 0;
  std::size_t size = 0;
  const char *name = nullptr;
};

class SymbolTable {
public:
  SymbolTable() {
    auto file = llvm::MemoryBuffer::getFile("/proc/self/exe", false, false);
    if (!file)
      return;
    file_ = std::move(*file);
    const auto elf = llvm::cantFail(llvm::object::ELF64LEFile::create(file_->getBuffer()));
    const std::uintptr_t loadedAt = getauxval(AT_ENTRY) - elf.getHeader().e_entry;
    const auto sections = llvm::cantFail(elf.sections());
    for (const auto &section : sections) {
      if (section.sh_type != SHT_SYMTAB)
        continue;
      const llvm::StringRef names = llvm::cantFail(elf.getStringTableForSymtab(section));
      const auto symbols = llvm::cantFail(elf.symbols(&section));
      for (const auto &symbol : symbols)
        if (symbol.getType() == STT_FUNC && symbol.st_size != 0)
          symbols_.push_back(
              {loadedAt + symbol.st_value, symbol.st_size, names.data() + symbol.st_name});
    }
    std::ranges::sort(symbols_, {}, &Symbol::start);
  }

  const char *find(std::uintptr_t address) const {
    const auto next = std::ranges::upper_bound(symbols_, address, {}, &Symbol::start);
    const bool inside = next != symbols_.begin() && address - next[-1].start < next[-1].size;
    return inside ? next[-1].name : "";
  }

private:
  std::unique_ptr<llvm::MemoryBuffer> file_;
  std::vector<Symbol> symbols_;
};

/// Drops all that is in `<>`, `()` and `[]`.
std::string withoutBrackets(std::string_view name) {
  std::string plain;
  unsigned depth = 0;
  for (const char c : name) {
    if (contains("<([", {&c, 1}))
      ++depth;
    else if (contains(">)]", {&c, 1}) && depth > 0)
      --depth;
    else if (depth == 0)
      plain += c;
  }
  return plain;
}

std::string shortName(const std::string &mangled) {
  llvm::ItaniumPartialDemangler demangler;
  if (demangler.partialDemangle(mangled.c_str()) || !demangler.isFunction())
    return mangled;
  const std::unique_ptr<char, decltype(&std::free)> full(
      demangler.getFunctionName(nullptr, nullptr), std::free);
  const std::string plain = withoutBrackets(full.get());
  std::string name;
  for (std::string_view part : split(plain, ':')) {
    // A lambda is named for the function that holds it.
    if (part.starts_with('$') || part.starts_with("'lambda") || part.starts_with('{'))
      break;
    part = part.substr(0, part.find(" const"));
    if (!part.empty() && part != "llvm" && part != "mirscope")
      name.append(name.empty() ? "" : "::").append(part);
  }
  return name;
}

} // namespace

const std::string &functionAt(std::uintptr_t address) {
  static const SymbolTable table;
  static std::unordered_map<const char *, std::string> names;
  const auto [known, added] = names.try_emplace(table.find(address));
  if (added) {
    // Compilers name the parts of a function that they split `name.cold` and the like.
    const std::string_view symbol = known->first;
    known->second = shortName(std::string(symbol.substr(0, symbol.find('.'))));
  }
  return known->second;
}

} // namespace mirscope::capture
