#include "trace/instr.h"

#include <algorithm>
#include <memory>

namespace mirscope {

Instr::Instr(const InstrContent &content, const std::string *source)
    : id_(content.id), insideBundle_(content.insideBundle), text_(content.text), source_(source) {}

Instr::~Instr() { delete syntax_.load(); }

const Syntax &Instr::syntax() const {
  const Syntax *known = syntax_.load(std::memory_order_acquire);
  if (known != nullptr)
    return *known;
  auto parsed = std::make_unique<const Syntax>(parseInstruction(text_));
  return syntax_.compare_exchange_strong(known, parsed.get()) ? *parsed.release() : *known;
}

const Instr *InstrPool::add(const InstrContent &content) {
  auto *text = static_cast<char *>(text_.allocate(content.text.size() + 1, 1));
  std::ranges::copy(content.text, text);
  InstrContent owned = content;
  owned.text = {text, content.text.size()};
  return &instrs_.emplace_back(
      owned, content.source.empty() ? nullptr : &*sources_.emplace(content.source).first);
}

} // namespace mirscope
