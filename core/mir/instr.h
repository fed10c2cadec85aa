/// One version of one instruction. A pass that edits an instruction makes a new version with the
/// same id, so two snapshots hold the same pointer exactly where nothing changed.
#pragma once

#include "mir/syntax.h"

#include <atomic>
#include <memory>
#include <span>
#include <string>

namespace mirscope {

struct InstrContent {
  InstrId id{};
  /// Exact MIR, without indentation or the braces of a bundle.
  std::string_view text;
  /// `kernel.cl:12:5`, where the input has debug locations.
  std::string_view source;
  /// Bundled with the instruction before it.
  bool insideBundle = false;
  /// For a debug instruction whose text has only its number, the name of the variable.
  std::string_view variable;
  /// Where `source` is in another file than its function, as inlined code of a header is: the
  /// nearest call in the function's own file.
  std::string_view caller;
};

struct SourceInfo {
  std::string place;
  std::string variable;
  std::string caller;

  auto operator<=>(const SourceInfo &) const = default;
};

/// A line of MIR, which all the versions that read the same share.
class InstrText {
public:
  explicit InstrText(std::string_view text) : text_(text) {}
  InstrText(const InstrText &) = delete;
  InstrText &operator=(const InstrText &) = delete;
  ~InstrText();

  std::string_view text() const { return text_; }
  const Syntax &syntax() const {
    const Syntax *known = syntax_.load(std::memory_order_acquire);
    return known != nullptr ? *known : parse();
  }

private:
  const Syntax &parse() const;

  std::string_view text_;
  mutable std::atomic<const Syntax *> syntax_ = nullptr;
};

class Instr {
public:
  Instr(const InstrContent &content, std::uint32_t serial, const InstrText &text,
        const SourceInfo *source)
      : id_(content.id), serial_(serial), insideBundle_(content.insideBundle ? 1 : 0), text_(text),
        source_(source) {}
  Instr(const Instr &) = delete;
  Instr &operator=(const Instr &) = delete;

  InstrId id() const { return id_; }
  std::string_view text() const { return text_.text(); }
  std::string_view source() const {
    return source_ != nullptr ? source_->place : std::string_view();
  }
  std::string_view variable() const {
    return source_ != nullptr ? source_->variable : std::string_view();
  }
  std::string_view caller() const {
    return source_ != nullptr ? source_->caller : std::string_view();
  }
  /// Its place in the user's own file.
  std::string_view ownSource() const { return caller().empty() ? source() : caller(); }
  bool insideBundle() const { return insideBundle_ != 0; }
  /// How many versions its pool had before it.
  std::size_t serial() const { return serial_; }
  InstrContent content() const {
    return {id_, text(), source(), insideBundle(), variable(), caller()};
  }

  /// Parsed on first use. Any thread may call this.
  const Syntax &syntax() const { return text_.syntax(); }
  std::string_view opcode() const { return syntax().opcode; }
  const std::vector<Operand> &operands() const { return syntax().operands; }

private:
  InstrId id_;
  std::uint32_t serial_ : 31;
  std::uint32_t insideBundle_ : 1;
  const InstrText &text_;
  const SourceInfo *source_;
};

/// Owns the versions of one function. One thread may add while others read what was added.
class InstrPool {
public:
  InstrPool();
  InstrPool(const InstrPool &) = delete;
  InstrPool &operator=(const InstrPool &) = delete;
  ~InstrPool();

  /// Copies the text. The result lives as long as the pool.
  const Instr *add(const InstrContent &content);

private:
  struct Contents;
  std::unique_ptr<Contents> contents_;
};

} // namespace mirscope
