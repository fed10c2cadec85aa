#include "mir/instr.h"

#include <tsl/robin_set.h>

#include <algorithm>
#include <deque>
#include <memory_resource>
#include <set>

namespace mirscope {
namespace {

std::string_view wordsOf(std::string_view text) { return text; }
std::string_view wordsOf(const InstrText *text) { return text->text(); }

struct TextHash {
  std::size_t operator()(auto text) const { return std::hash<std::string_view>()(wordsOf(text)); }
};
struct SameText {
  using is_transparent = void;
  bool operator()(auto a, auto b) const { return wordsOf(a) == wordsOf(b); }
};

} // namespace

InstrText::~InstrText() { delete syntax_.load(); }

const Syntax &InstrText::parse() const {
  const Syntax *known = nullptr;
  auto parsed = std::make_unique<const Syntax>(parseInstruction(text_));
  return syntax_.compare_exchange_strong(known, parsed.get()) ? *parsed.release() : *known;
}

struct InstrPool::Contents {
  std::pmr::monotonic_buffer_resource characters;
  std::deque<InstrText> texts;
  /// It stores each hash, so that neither a search nor growth reads other texts.
  tsl::robin_set<const InstrText *, TextHash, SameText, std::allocator<const InstrText *>, true>
      known;
  std::set<SourceInfo> sources;
  std::deque<Instr> instrs;

  const InstrText &intern(std::string_view text) {
    if (const auto found = known.find(text); found != known.end())
      return **found;
    auto *copy = static_cast<char *>(characters.allocate(text.size() + 1, 1));
    std::ranges::copy(text, copy);
    return **known.insert(&texts.emplace_back(std::string_view(copy, text.size()))).first;
  }
};

InstrPool::InstrPool() : contents_(std::make_unique<Contents>()) {
  constexpr float nearlyFull = 0.9F;
  contents_->known.max_load_factor(nearlyFull);
}

InstrPool::~InstrPool() = default;

const Instr *InstrPool::add(const InstrContent &content) {
  const SourceInfo *source =
      content.source.empty() && content.variable.empty() && content.caller.empty()
          ? nullptr
          : &*contents_->sources
                  .insert({std::string(content.source), std::string(content.variable),
                           std::string(content.caller)})
                  .first;
  return &contents_->instrs.emplace_back(content, contents_->instrs.size(),
                                         contents_->intern(content.text), source);
}

} // namespace mirscope
