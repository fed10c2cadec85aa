/// The JSON form of the plain parts of the model, shared by the encoder and the decoder. The names
/// here are the file format: add to them, and never change one.
#pragma once

#include "support/json_writer.h"
#include "trace/trace.h"

#include <nlohmann/json.hpp>

template <class Value> struct nlohmann::adl_serializer<std::optional<Value>> {
  static void to_json(json &out, const std::optional<Value> &value) {
    out = value ? json(*value) : json();
  }
  static void from_json(const json &in, std::optional<Value> &value) {
    value = in.is_null() ? std::nullopt : std::optional(in.get<Value>());
  }
};

namespace mirscope {

using Json = nlohmann::json;

#define MIRSCOPE_DECLARE_JSON(Type)                                                                \
  void to_json(Json &out, const Type &value);                                                      \
  void from_json(const Json &in, std::add_lvalue_reference_t<Type> value)

MIRSCOPE_DECLARE_JSON(RunHeader);
MIRSCOPE_DECLARE_JSON(TargetTable);
MIRSCOPE_DECLARE_JSON(FunctionInfo);
MIRSCOPE_DECLARE_JSON(Outcome);
MIRSCOPE_DECLARE_JSON(Stop);
MIRSCOPE_DECLARE_JSON(Reg);

#undef MIRSCOPE_DECLARE_JSON

/// What a trace holds many of is written with no tree in between.
void writeFields(JsonWriter &out, const FunctionInfo &value);
void writeJson(JsonWriter &out, const FunctionState &value);
void from_json(const Json &in, FunctionState &value);
void writeJson(JsonWriter &out, const BlockHeader &value);
void writeFields(JsonWriter &out, const BlockHeader &value);
void from_json(const Json &in, BlockHeader &value);
/// Only the fields that are stored whole, not those that refer to earlier records.
void writeFields(JsonWriter &out, const PassRun &value);
void from_json(const Json &in, PassRun &value);

/// Edits are rows of this many numbers: kind, subject, block, after, cloned from, stack.
inline constexpr std::size_t editWidth = 6;
/// In a row of numbers, "none".
inline constexpr std::int64_t absent = -1;

} // namespace mirscope
