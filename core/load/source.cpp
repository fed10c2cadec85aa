#include "load/source.h"

#include "driver/flags.h"
#include "import/limits.h"
#include "import/log_lines.h"
#include "load/bundle.h"
#include "load/kernel_source.h"
#include "load/paste.h"
#include "support/error.h"
#include "support/text.h"

#include <fmt/format.h>

namespace mirscope {
namespace {

namespace fs = std::filesystem;

std::string tidyText(std::string_view text) {
  consume(text, "\xEF\xBB\xBF");
  std::string tidy;
  tidy.reserve(text.size() + 1);
  std::string storage;
  for (std::string_view line : split(text, contains(text, "\n") ? '\n' : '\r')) {
    while (line.ends_with('\r'))
      line.remove_suffix(1);
    tidy.append(plainLine(line, storage)).push_back('\n');
  }
  return tidy;
}

/// LLVM's parsers recurse, so what is nested too deeply would overflow their stack.
void checkShape(std::string_view text, const std::string &name) {
  std::size_t number = 0;
  for (const std::string_view line : split(text, '\n')) {
    ++number;
    if (line.size() > limits::lineBytes)
      throw UserError(limits::lineTooLong(name, number));
    std::size_t depth = 0;
    bool quoted = false;
    for (const char c : line.size() > limits::nesting ? line : std::string_view()) {
      quoted = quoted != (c == '"');
      if (!quoted && contains(")]}>", {&c, 1}) && depth > 0)
        --depth;
      else if (!quoted && contains("([{<", {&c, 1}) && ++depth > limits::nesting)
        throw UserError(fmt::format("{}:{}: brackets are nested deeper than the limit of {}; "
                                    "no compiler writes that, so check that the file is whole",
                                    name, number, limits::nesting));
    }
  }
}

} // namespace

Source::Source(const Request &request)
    : flags_(request.flags.value_or(std::vector<std::string>())) {
  if (request.content) {
    name_ = request.content->name;
    pasted_ = request.content->content;
    unedited_ = request.content->unedited;
    size_ = pasted_.size();
  } else if (request.input == "-") {
    name_ = "<stdin>";
    file_.reset(stdin, [](std::FILE *) {});
  } else {
    open(request.input);
  }
  fill();
  kind_ = findKind();
  const bool streamed = kind_ == FileKind::Log || kind_ == FileKind::Trace;
  if (size_.value_or(0) > (streamed ? limits::logBytes : limits::sourceBytes))
    throw UserError(streamed ? limits::logTooLarge(name_) : limits::sourceTooLarge(name_));
}

Source::~Source() = default;

FileKind Source::findKind() const {
  const std::string_view start(gptr(), egptr());
  const FileKind kind = sniff(start, name_);
  if (kind == FileKind::Trace || kind == FileKind::Bitcode || kind == FileKind::OffloadBundle ||
      (kind == FileKind::Log && holdsDumps(start)))
    return kind;
  if (kind == FileKind::Log || kind == FileKind::MirBody)
    refuseKernelSource(start, name_, flagValue(flags_, "mcpu").value_or("gfx90a"));
  const std::string code = unwrapPaste(tidyText(start), name_);
  return holdsCode(code) ? sniff(code, name_) : kind;
}

void Source::open(const fs::path &path) {
  name_ = path.string();
  if (path.empty())
    throw UserError("no input is named; give a .mir, .ll or .bc file, a log or a .mirtrace");
  std::error_code error;
  if (fs::is_directory(path, error))
    throw UserError(fmt::format(
        "{}: this is a folder; name a .mir, .ll or .bc file, a log or a .mirtrace in it", name_));
  std::FILE *file = std::fopen(path.c_str(), "rbe");
  if (file == nullptr)
    throw UserError(
        fmt::format("{}: cannot read: {}", name_, std::generic_category().message(errno)));
  file_.reset(file, [](std::FILE *opened) { (void)std::fclose(opened); });
  if (const std::uintmax_t size = fs::file_size(path, error); !error)
    size_ = size;
}

std::string Source::fileName() const { return fs::path(name_).filename().string(); }

std::optional<float> Source::fraction() const {
  if (size_.value_or(0) == 0)
    return std::nullopt;
  return std::min(1.0F, static_cast<float>(read_) / static_cast<float>(*size_));
}

void Source::fill() {
  std::size_t size = 0;
  if (file_) {
    buffer_.resize(sniffBytes);
    size = std::fread(buffer_.data(), 1, buffer_.size(), file_.get());
    if (std::ferror(file_.get()) != 0)
      throw UserError(
          fmt::format("{}: cannot read: {}", name_, std::generic_category().message(errno)));
  } else {
    buffer_ = pasted_.substr(read_, sniffBytes);
    size = buffer_.size();
  }
  read_ += size;
  if (read_ > limits::logBytes)
    throw UserError(limits::logTooLarge(name_));
  setg(buffer_.data(), buffer_.data(), buffer_.data() + size);
}

Source::int_type Source::underflow() {
  if (gptr() == egptr())
    fill();
  return gptr() == egptr() ? traits_type::eof() : traits_type::to_int_type(*gptr());
}

std::string_view Source::next() {
  underflow();
  const std::string_view piece(gptr(), egptr());
  setg(eback(), egptr(), egptr());
  return piece;
}

Input Source::readInput() {
  Input input{.name = fileName()};
  for (std::string_view piece = next(); !piece.empty(); piece = next())
    if (input.content.append(piece).size() > limits::sourceBytes)
      throw UserError(limits::sourceTooLarge(name_));
  if (kind_ == FileKind::OffloadBundle) {
    Unbundled module = unbundle(input.content, flags_, name_);
    input.content = std::move(module.content);
    notes_.push_back(std::move(module.note));
    kind_ = sniff(input.content, name_);
  }
  if (kind_ == FileKind::Bitcode) {
    input.kind = InputKind::Bitcode;
    return input;
  }
  input.kind = kind_ == FileKind::Ir ? InputKind::Ir : InputKind::Mir;
  input.content = unwrapPaste(tidyText(input.content), name_);
  input.unedited = unedited_;
  checkShape(input.content, name_);
  if (name_.ends_with(".llir"))
    notes_.emplace_back(
        "Triton compiles its .llir with its own LLVM and flags, so its registers and "
        "spills may be far from these. For what it really did, run your program with "
        "TRITON_ALWAYS_COMPILE=1 LLVM_IR_ENABLE_DUMP=1 2>triton.log, and open that.");
  return input;
}

} // namespace mirscope
