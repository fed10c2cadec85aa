/// One version of one instruction. A pass that edits an instruction makes a new version with the
/// same id, so two snapshots hold the same pointer exactly where nothing changed.
#pragma once

#include "trace/syntax.h"

#include <atomic>
#include <deque>
#include <memory_resource>
#include <string>
#include <unordered_set>

namespace mirscope {

struct InstrContent {
  InstrId id{};
  /// Exact MIR, without indentation or the braces of a bundle.
  std::string_view text;
  /// `kernel.cl:12:5`, where the input has debug locations.
  std::string_view source;
  /// Bundled with the instruction before it.
  bool insideBundle = false;
};

class Instr {
public:
  explicit Instr(const InstrContent &content, const std::string *source);
  Instr(const Instr &) = delete;
  Instr &operator=(const Instr &) = delete;
  ~Instr();

  InstrId id() const { return id_; }
  std::string_view text() const { return text_; }
  std::string_view source() const { return source_ != nullptr ? *source_ : std::string_view(); }
  bool insideBundle() const { return insideBundle_; }
  InstrContent content() const { return {id_, text_, source(), insideBundle_}; }

  /// Parsed on first use. Any thread may call this.
  const Syntax &syntax() const;
  std::string_view opcode() const { return syntax().opcode; }
  const std::vector<Operand> &operands() const { return syntax().operands; }

private:
  InstrId id_;
  bool insideBundle_;
  std::string_view text_;
  const std::string *source_;
  mutable std::atomic<const Syntax *> syntax_ = nullptr;
};

/// Owns the versions of one function. One thread may add while others read what was added.
class InstrPool {
public:
  /// Copies the text. The result lives as long as the pool.
  const Instr *add(const InstrContent &content);

private:
  std::pmr::monotonic_buffer_resource text_;
  std::unordered_set<std::string> sources_;
  std::deque<Instr> instrs_;
};

} // namespace mirscope
