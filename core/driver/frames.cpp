#include "driver/frames.h"

#include "trace/text.h"

#include <fmt/compile.h>

#include <cstring>

namespace mirscope {
namespace {

constexpr std::size_t headerBytes = 1 + sizeof(std::size_t);

std::string_view takeLine(std::string_view &text) {
  const std::string_view line = text.substr(0, text.find('\n'));
  text.remove_prefix(std::min(text.size(), line.size() + 1));
  return line;
}

} // namespace

std::string frameHeader(FrameKind kind, std::size_t size) {
  return std::string(1, static_cast<char>(kind))
      .append(reinterpret_cast<const char *>(&size), sizeof size);
}

void FrameReader::read(std::string_view bytes, const Handler &handler) {
  std::string_view rest = unread_.append(bytes);
  std::size_t size = 0;
  while (rest.size() >= headerBytes) {
    std::memcpy(&size, &rest[1], sizeof size);
    if (rest.size() - headerBytes < size)
      break;
    handler(static_cast<FrameKind>(rest.front()), rest.substr(headerBytes, size));
    rest.remove_prefix(headerBytes + size);
  }
  unread_.erase(0, unread_.size() - rest.size());
  // A record can be tens of megabytes, and growing to that by steps would hold it twice.
  constexpr std::size_t nextRead = 2 << 20;
  if (size > unread_.capacity())
    unread_.reserve(size + nextRead);
}

std::string Activity::encode() const {
  if (!pass)
    return {};
  return fmt::format(FMT_COMPILE("{}\n{}\n{:d}\n{}"), pass->argument, pass->instance, verifying,
                     function);
}

Activity Activity::decode(std::string_view payload) {
  if (payload.empty())
    return {};
  Activity activity{PassName{std::string(takeLine(payload))}};
  activity.pass->instance = parseNumber<unsigned>(takeLine(payload)).value_or(0);
  activity.verifying = takeLine(payload) == "1";
  activity.function = payload;
  return activity;
}

std::string Activity::describe() const {
  if (!pass)
    return "the work before or after the passes";
  std::string text = (verifying ? "the verifier after " : "") + pass->argument;
  if (pass->instance != 0)
    text += fmt::format(",{}", pass->instance);
  return function.empty() ? text : fmt::format("{} on {}", text, function);
}

} // namespace mirscope
