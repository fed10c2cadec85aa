#include "trace/format/record_fields.h"

#include "support/error.h"
#include "trace/format/decision_rows.h"

#include <algorithm>

namespace mirscope {

/// A key that a record lacks keeps its default, so fields can be added within a format version.
#define MIRSCOPE_JSON_READ(name) readField(in, #name, value.name);
#define MIRSCOPE_JSON_BUILD(name) buildField(out, #name, value.name);
#define MIRSCOPE_JSON_WRITE(name) out.field(#name, value.name);
#define MIRSCOPE_JSON_EACH(...) NLOHMANN_JSON_EXPAND(NLOHMANN_JSON_PASTE(__VA_ARGS__))
#define MIRSCOPE_JSON_READER(Type, ...)                                                            \
  void from_json(const Json &in, std::add_lvalue_reference_t<Type> value) {                        \
    MIRSCOPE_JSON_EACH(MIRSCOPE_JSON_READ, __VA_ARGS__)                                            \
  }
#define MIRSCOPE_JSON_BUILDER(Type, ...)                                                           \
  void to_json(Json &out, const Type &value) {                                                     \
    MIRSCOPE_JSON_EACH(MIRSCOPE_JSON_BUILD, __VA_ARGS__)                                           \
  }
#define MIRSCOPE_JSON_WRITER(Type, ...)                                                            \
  void writeFields(JsonWriter &out, const Type &value) {                                           \
    MIRSCOPE_JSON_EACH(MIRSCOPE_JSON_WRITE, __VA_ARGS__)                                           \
  }                                                                                                \
  void writeJson(JsonWriter &out, const Type &value) {                                             \
    out.object([&] { writeFields(out, value); });                                                  \
  }
#define MIRSCOPE_JSON(...) MIRSCOPE_JSON_READER(__VA_ARGS__) MIRSCOPE_JSON_BUILDER(__VA_ARGS__)
#define MIRSCOPE_JSON_STREAMED(...)                                                                \
  MIRSCOPE_JSON_READER(__VA_ARGS__) MIRSCOPE_JSON_WRITER(__VA_ARGS__)
#define MIRSCOPE_JSON_BOTH_WAYS(...) MIRSCOPE_JSON(__VA_ARGS__) MIRSCOPE_JSON_WRITER(__VA_ARGS__)

namespace {

template <class Value> void readField(const Json &in, const char *key, Value &value) {
  const auto found = in.find(key);
  if (found == in.end())
    return;
  if (found->is_number_integer() && *found < 0)
    throw UserError(fmt::format("a record is damaged ({} is negative)", key));
  found->get_to(value);
}

template <class Items> void readField(const Json &in, const char *key, Shared<Items> &value) {
  value = Shared(in.value(key, Items()));
}

template <class Value> void buildField(Json &out, const char *key, const Value &value) {
  out[key] = value;
}

template <class Items> void buildField(Json &out, const char *key, const Shared<Items> &value) {
  out[key] = *value;
}

/// A name that a later release added reads as `otherwise`.
template <class Enum>
Enum readName(const Json &in, const char *key, std::span<const std::string_view> names,
              Enum otherwise) {
  const auto found = std::ranges::find(names, in.value(key, ""));
  return found == names.end() ? otherwise : idAt<Enum>(found - names.begin());
}

long long microseconds(double seconds) { return std::llround(seconds * 1e6); }

} // namespace

NLOHMANN_JSON_SERIALIZE_ENUM(Bank, {{Bank::Unknown, "unknown"},
                                    {Bank::Sgpr, "sgpr"},
                                    {Bank::Vgpr, "vgpr"},
                                    {Bank::Agpr, "agpr"},
                                    {Bank::Av, "av"},
                                    {Bank::Stack, "stack"},
                                    {Bank::Special, "special"}})
NLOHMANN_JSON_SERIALIZE_ENUM(InputKind, {{InputKind::Mir, "mir"},
                                         {InputKind::Ir, "ir"},
                                         {InputKind::Bitcode, "bitcode"},
                                         {InputKind::Log, "log"}})
NLOHMANN_JSON_SERIALIZE_ENUM(FixMode, {{FixMode::Off, "off"},
                                       {FixMode::On, "on"},
                                       {FixMode::Review, "review"}})
NLOHMANN_JSON_SERIALIZE_ENUM(Compiler::Origin, {{Compiler::Origin::Unknown, "unknown"},
                                                {Compiler::Origin::Linked, "linked"},
                                                {Compiler::Origin::External, "external"}})
NLOHMANN_JSON_SERIALIZE_ENUM(Outcome::Status, {{Outcome::Status::Unfinished, "unfinished"},
                                               {Outcome::Status::Done, "done"},
                                               {Outcome::Status::Failed, "failed"},
                                               {Outcome::Status::TimedOut, "timed-out"},
                                               {Outcome::Status::Cancelled, "cancelled"}})

void to_json(Json &out, const Reg &value) { out = mirName(value); }

void from_json(const Json &in, Reg &value) {
  value = parseReg(in.get_ref<const std::string &>()).value_or(Reg{});
}

void to_json(Json &out, const Traits &value) { out = traitNames(value); }

void from_json(const Json &in, Traits &value) {
  for (const Json &name : in)
    if (const auto trait = traitNamed(name.get_ref<const std::string &>()))
      value.add(*trait);
}

void to_json(Json &out, const OperandRole &value) { out = operandRoleName(value); }

void from_json(const Json &in, OperandRole &value) {
  value = operandRoleNamed(in.get_ref<const std::string &>());
}

/// JSON strings hold only text, so bitcode is a list of bytes.
void to_json(Json &out, const Input &value) {
  out = {{"name", value.name}, {"kind", value.kind}};
  if (value.kind == InputKind::Bitcode)
    out["bytes"] = std::vector<std::uint8_t>(value.content.begin(), value.content.end());
  else
    out["content"] = value.content;
  if (!value.unedited.empty())
    out["unedited"] = value.unedited;
}

void from_json(const Json &in, Input &value) {
  readField(in, "name", value.name);
  readField(in, "kind", value.kind);
  readField(in, "content", value.content);
  readField(in, "unedited", value.unedited);
  std::vector<std::uint8_t> bytes;
  readField(in, "bytes", bytes);
  value.content.append(bytes.begin(), bytes.end());
}

MIRSCOPE_JSON(Compiler, origin, version, path)
MIRSCOPE_JSON(FixChoice, name, mode)
MIRSCOPE_JSON(RunHeader, compiler, input, flags, fix)
MIRSCOPE_JSON(OperandInfo, regClass, tiedTo, role, elementBits)
MIRSCOPE_JSON(OpcodeInfo, traits, operands, implicitUses, implicitDefs)
MIRSCOPE_JSON(RegClassInfo, bank, bits)
MIRSCOPE_JSON(TargetTable, opcodes, classes, regMasks)
MIRSCOPE_JSON_BOTH_WAYS(Subtarget, triple, cpu, features, waveSize, sgprLimit, vgprLimit, agprLimit)
MIRSCOPE_JSON_BOTH_WAYS(FunctionInfo, name, subtarget, callingConvention, attributes, dynamicLds,
                        groupWidth, isLocal)
MIRSCOPE_JSON_STREAMED(StackObject, number, bytes, isSpillSlot, localOffset)
MIRSCOPE_JSON_STREAMED(FixedObject, number, bytes, offset)
MIRSCOPE_JSON_STREAMED(FunctionState, properties, liveIns, stack, info, fixedStack)
MIRSCOPE_JSON_STREAMED(BlockHeader, id, number, label, successors, probabilities, liveIns)
MIRSCOPE_JSON(PassName, argument, instance)
MIRSCOPE_JSON(Outcome, status, message, function, pass, diagnostics)
MIRSCOPE_JSON(Position, run, function, pass, step)
MIRSCOPE_JSON(Selection, instr, reg)
MIRSCOPE_JSON(Stop, position, selection, columns, title, note)
MIRSCOPE_JSON_STREAMED(CodeLine, file, line)
MIRSCOPE_JSON_STREAMED(Decision, sentence, looksAt, editsDone, key, source)
MIRSCOPE_JSON_STREAMED(Complaint, message, detail, instr)

void writeJson(JsonWriter &out, const AssemblyLine &value) { out.row(value.text, value.instr); }

void from_json(const Json &in, AssemblyLine &value) {
  in.at(0).get_to(value.text);
  in.at(1).get_to(value.instr);
}

void writeFields(JsonWriter &out, const PassRun &value) {
  out.field("pass", value.name.argument).field("instance", value.name.instance);
  out.field("title", value.title).field("kind", passKindName(value.kind));
  out.field("changed", value.changed).field("identity", provenanceName(value.identity));
  if (value.time)
    out.key("microseconds")
        .row(microseconds(value.time->startSeconds), microseconds(value.time->seconds));
  const PassDetails &details = *value.details;
  if (details.complaints)
    out.field("complaints", *details.complaints);
  if (value.groupsEdits)
    out.field("groupsEdits", true);
  out.fieldUnlessEmpty("error", details.error);
  out.fieldUnlessEmpty("decisions", details.decisions);
  writeDecisionRows(out, details);
  out.fieldUnlessEmpty("assembly", details.assembly);
  out.fieldUnlessEmpty("notes", details.notes);
}

void from_json(const Json &in, PassRun &value) {
  in.at("pass").get_to(value.name.argument);
  readField(in, "instance", value.name.instance);
  readField(in, "title", value.title);
  value.kind = readName(in, "kind", passKindNames, PassKind::Machine);
  readField(in, "changed", value.changed);
  if (in.contains("identity"))
    value.identity = readName(in, "identity", provenanceNames, Provenance::Inferred);
  if (const auto time = in.find("microseconds"); time != in.end())
    value.time = PassTime{time->at(0).get<double>() / 1e6, time->at(1).get<double>() / 1e6};
  readField(in, "groupsEdits", value.groupsEdits);
  PassDetails details;
  readField(in, "complaints", details.complaints);
  readField(in, "error", details.error);
  readField(in, "decisions", details.decisions);
  readDecisionRows(in, details);
  readField(in, "assembly", details.assembly);
  readField(in, "notes", details.notes);
  if (!details.empty())
    value.details = Sparse(std::move(details));
}

} // namespace mirscope
