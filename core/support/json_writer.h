/// Writes JSON text as it goes. A pass record can hold a million values, and building them into a
/// tree first would cost more time and memory than the pass did.
///
///   out.object([&] { out.field("runs", runs).field("id", id); });      {"runs":[0,2],"id":7}
#pragma once

#include "support/shared.h"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <optional>
#include <ranges>
#include <string>

namespace mirscope {

class JsonWriter {
public:
  using Overflow = std::function<void(std::string_view leadingPart)>;

  JsonWriter() = default;
  /// Hands a long text to `overflow` as it goes, and keeps only the rest.
  explicit JsonWriter(const Overflow &overflow) : overflow_(overflow ? &overflow : nullptr) {}

  std::string_view text() const { return {text_.data(), text_.size()}; }
  bool empty() const { return text_.size() == 0; }

  template <class Fill> void object(Fill fill) { enclose('{', fill, '}'); }
  template <class Fill> void list(Fill fill) { enclose('[', fill, ']'); }
  template <class... Items> void row(const Items &...items) {
    list([&] { (value(items), ...); });
  }

  /// A list with one `write(item)` for each.
  template <class Items, class Write> void listOf(const Items &items, Write write) {
    list([&] {
      for (const auto &item : items)
        write(item);
    });
  }
  /// The same, with an object for each, whose fields `write` gives.
  template <class Items, class Write> void objectsOf(const Items &items, Write write) {
    listOf(items, [&](const auto &item) { object([&] { write(item); }); });
  }

  /// The names of fields are ours, and need no escapes.
  JsonWriter &key(std::string_view name) {
    put("\"", name, "\":");
    return *this;
  }
  template <class Value> JsonWriter &field(std::string_view name, const Value &content) {
    key(name).value(content);
    return *this;
  }
  template <class List> JsonWriter &fieldUnlessEmpty(std::string_view name, const List &items) {
    return items.empty() ? *this : field(name, items);
  }

  /// An id is its number, another writer is the list of its values, and a structure is what
  /// `writeJson` makes of it.
  template <class Value> void value(const Value &content) {
    if constexpr (std::is_same_v<Value, JsonWriter>)
      put("[", content.text(), "]");
    else if constexpr (std::is_convertible_v<Value, std::string_view>)
      writeString(content);
    else if constexpr (std::is_same_v<Value, bool>)
      put(content ? "true" : "false");
    else if constexpr (std::is_integral_v<Value> || std::is_enum_v<Value>)
      writeNumber(content);
    else if constexpr (std::is_floating_point_v<Value>)
      writeReal(content);
    else if constexpr (requires { typename Value::mapped_type; })
      object([&] {
        for (const auto &[name, item] : content) {
          value(name);
          text_.push_back(':');
          value(item);
        }
      });
    else if constexpr (std::ranges::range<Value>)
      list([&] {
        for (const auto &item : content)
          value(item);
      });
    else
      writeJson(*this, content);
  }
  template <class Value> void value(const std::optional<Value> &content) {
    if (content)
      value(*content);
    else
      null();
  }
  template <class Items> void value(const Shared<Items> &content) { value(*content); }
  void null() { put("null"); }
  /// Values or fields that are JSON already.
  void raw(std::string_view json) {
    if (!json.empty())
      put(json);
  }

private:
  /// One token, after a comma where that is due. Inlined, the short pieces are single stores.
  [[gnu::always_inline]] void put(std::string_view first, std::string_view second = "",
                                  std::string_view third = "") {
    char *at = makeRoom(first.size() + second.size() + third.size());
    at = std::copy(first.begin(), first.end(), at);
    at = std::copy(second.begin(), second.end(), at);
    std::copy(third.begin(), third.end(), at);
  }
  char *makeRoom(std::size_t bytes);
  template <class Fill> void enclose(char open, Fill fill, char close) {
    put({&open, 1});
    fill();
    text_.push_back(close);
  }
  template <class Number> void writeNumber(Number number) {
    if constexpr (std::is_enum_v<Number>) {
      writeNumber(static_cast<std::underlying_type_t<Number>>(number));
    } else {
      const fmt::format_int digits(number);
      put({digits.data(), digits.size()});
    }
  }
  void writeReal(double number);
  void writeString(std::string_view text);

  fmt::memory_buffer text_;
  const Overflow *overflow_ = nullptr;
};

} // namespace mirscope
