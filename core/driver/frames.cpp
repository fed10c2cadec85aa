#include "driver/frames.h"

#include "support/text.h"

#include <fmt/format.h>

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
  while (rest.size() >= headerBytes) {
    std::size_t size = 0;
    std::memcpy(&size, &rest[1], sizeof size);
    if (rest.size() - headerBytes < size)
      break;
    handler(static_cast<FrameKind>(rest.front()), rest.substr(headerBytes, size));
    rest.remove_prefix(headerBytes + size);
  }
  unread_.erase(0, unread_.size() - rest.size());
}

void Activity::encode(const PassName &pass, std::string_view function, bool verifying,
                      std::string &payload) {
  payload.assign(pass.argument).push_back('\n');
  payload.append(std::to_string(pass.instance))
      .append(verifying ? "\n1\n" : "\n0\n")
      .append(function);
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
