/// Writes JSON text as it goes. A pass record can hold a million values, and building them into a
/// tree first would cost more time and memory than the pass did.
///
///   out.object([&] { out.field("runs", runs).field("id", id); });      {"runs":[0,2],"id":7}
#pragma once

#include <fmt/format.h>
#include <nlohmann/json_fwd.hpp>

#include <optional>
#include <ranges>
#include <string>

namespace mirscope {

class JsonWriter {
public:
  const std::string &text() const { return text_; }
  bool empty() const { return text_.empty(); }
  /// Makes room for up to this much more, so that a long text is not copied as it grows.
  void expect(std::size_t bytes) { text_.reserve(text_.size() + bytes); }

  template <class Fill> void object(Fill fill) { enclose('{', fill, '}'); }
  template <class Fill> void list(Fill fill) { enclose('[', fill, ']'); }
  template <class... Items> void row(const Items &...items) {
    list([&] { (value(items), ...); });
  }

  JsonWriter &key(std::string_view name) {
    value(name);
    text_ += ':';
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
    if constexpr (std::is_same_v<Value, nlohmann::json>)
      writeTree(content);
    else if constexpr (std::is_same_v<Value, JsonWriter>)
      list([&] { text_ += content.text_; });
    else if constexpr (std::is_convertible_v<Value, std::string_view>)
      writeString(content);
    else if constexpr (std::is_same_v<Value, bool>)
      put(content ? "true" : "false");
    else if constexpr (std::is_integral_v<Value> || std::is_enum_v<Value>)
      writeNumber(content);
    else if constexpr (requires { typename Value::mapped_type; })
      object([&] {
        for (const auto &[name, item] : content)
          field(name, item);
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
  void null() { put("null"); }

private:
  void put(std::string_view token) {
    if (!text_.empty() && text_.back() != '{' && text_.back() != '[' && text_.back() != ':')
      text_ += ',';
    text_ += token;
  }
  template <class Fill> void enclose(char open, Fill fill, char close) {
    put({&open, 1});
    fill();
    text_ += close;
  }
  template <class Number> void writeNumber(Number number) {
    if constexpr (std::is_enum_v<Number>) {
      writeNumber(static_cast<std::underlying_type_t<Number>>(number));
    } else {
      const fmt::format_int digits(number);
      put({digits.data(), digits.size()});
    }
  }
  void writeString(std::string_view text);
  void writeTree(const nlohmann::json &tree);

  std::string text_;
};

} // namespace mirscope
