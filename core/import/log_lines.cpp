#include "import/log_lines.h"

#include "import/limits.h"
#include "support/error.h"
#include "support/text.h"

#include <algorithm>

namespace mirscope {
namespace {

constexpr std::string_view noBreakSpace = "\xC2\xA0";

/// The length of the number at the front of `text`, with the spaces that pad it; 0 for none.
std::size_t numberLength(std::string_view text) {
  std::size_t at = 0;
  while (at < text.size() && text[at] == ' ')
    ++at;
  const std::size_t digits = at;
  while (at < text.size() && text[at] >= '0' && text[at] <= '9')
    ++at;
  return at > digits ? at : 0;
}

} // namespace

std::string_view plainLine(std::string_view line, std::string &storage) {
  if (!contains(line, "\x1B") && !contains(line, noBreakSpace))
    return line;
  storage.clear();
  for (bool quoted = false; !line.empty();) {
    if (!quoted && consume(line, noBreakSpace)) {
      storage += ' ';
    } else if (consume(line, "\x1B[")) {
      line.remove_prefix(std::min(line.find_first_not_of("0123456789;?"), line.size() - 1) + 1);
    } else {
      quoted = quoted != (line.front() == '"');
      storage += line.front();
      line.remove_prefix(1);
    }
  }
  return storage;
}

LineSplitter::LineSplitter(std::string name, Sink sink)
    : name_(std::move(name)), sink_(std::move(sink)) {}

void LineSplitter::feed(std::string_view bytes) {
  while (!bytes.empty()) {
    const std::size_t end = bytes.find('\n');
    const std::string_view piece = bytes.substr(0, end);
    if (partial_.size() + piece.size() > limits::lineBytes)
      throw UserError(limits::lineTooLong(name_, lines_ + 1));
    if (end == std::string::npos) {
      partial_ += piece;
      return;
    }
    emit(partial_.empty() ? piece : partial_.append(piece));
    partial_.clear();
    bytes.remove_prefix(end + 1);
  }
}

void LineSplitter::finish() {
  if (!partial_.empty())
    emit(partial_);
  partial_.clear();
}

void LineSplitter::emit(std::string_view line) {
  if (lines_++ == 0)
    consume(line, "\xEF\xBB\xBF");
  line = plainLine(line, plain_);
  while (!line.empty() && (line.back() == '\r' || line.back() == ' '))
    line.remove_suffix(1);
  sink_(line);
}

void LinePrefix::learn(std::string_view start) {
  constexpr std::size_t longest = 512;
  if (start.size() <= longest && (example_.empty() || strip(start).size() == start.size()))
    example_ = start;
}

std::string_view LinePrefix::strip(std::string_view line) const {
  std::string_view rest = line;
  for (std::string_view expected = example_; !expected.empty();) {
    if (rest.empty())
      return trim(expected).empty() ? rest : line;
    const std::size_t number = numberLength(expected);
    const std::size_t found = number > 0 ? numberLength(rest) : 0;
    if (number > 0 ? found == 0 : expected.front() != rest.front())
      return line;
    expected.remove_prefix(std::max<std::size_t>(number, 1));
    rest.remove_prefix(std::max<std::size_t>(found, 1));
  }
  return rest;
}

} // namespace mirscope
