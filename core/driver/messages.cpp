#include "driver/messages.h"

#include "trace/format/record_fields.h"

namespace mirscope {

void to_json(Json &out, const Subtarget &value);
void from_json(const Json &in, Subtarget &value);

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Job, header, path, function, needed, verify, printsEverything,
                                   outputOnly, viewOnly, refuseSlips, evaluates)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(TargetQuestion, opcodes, classes, regMasks, functions)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(TargetAnswer, table, subtargets)

/// There are many of these, so they go without the names of their fields.
void to_json(Json &out, const IrWord &word) {
  out = {word.bits, word.undefined, word.isUnknown, word.isLoose};
}
void from_json(const Json &in, IrWord &word) { word = {in.at(0), in.at(1), in.at(2), in.at(3)}; }
void to_json(Json &out, const IrStore &store) {
  out = {store.location, store.written, store.word, store.isOrdered};
}
void from_json(const Json &in, IrStore &store) { store = {in.at(0), in.at(1), in.at(2), in.at(3)}; }
void to_json(Json &out, const IrLane &lane) {
  out = {lane.arguments,  lane.workItem, lane.stores,   lane.returned,
         lane.isUnsteady, lane.isOpen,   lane.doesMore, lane.values};
}
void from_json(const Json &in, IrLane &lane) {
  lane = {in.at(0), in.at(1), in.at(2), in.at(3), in.at(4), in.at(5), in.at(6), in.at(7)};
}
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(IrWave, workGroup, workItem, memory, lanes)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ArgumentPlace, kind, number)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(IrPassResult, name.argument, name.instance, kind, text,
                                   instruction)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(IrReference, textHash, obstacle, arguments, leavesCodeUnreached,
                                   waves, passes)

namespace {

/// Unlike JSON text, CBOR keeps bytes that are not UTF-8.
std::string toCbor(const Json &message) {
  std::string bytes;
  Json::to_cbor(message, bytes);
  return bytes;
}

} // namespace

// The input goes beside its header, in which bitcode would be a list of numbers.
std::string pack(Job job) {
  const std::string content = std::exchange(job.header.input.content, {});
  return toCbor({{"job", job}, {"content", content}});
}

std::string pack(const TargetQuestion &question) { return toCbor(question); }
std::string pack(const TargetAnswer &answer) { return toCbor(answer); }
std::string pack(const IrReference &reference) { return toCbor(reference); }

Job unpackJob(std::string_view bytes) {
  const Json message = Json::from_cbor(bytes);
  Job job = message.at("job");
  message.at("content").get_to(job.header.input.content);
  return job;
}

TargetQuestion unpackQuestion(std::string_view bytes) { return Json::from_cbor(bytes); }
TargetAnswer unpackAnswer(std::string_view bytes) { return Json::from_cbor(bytes); }
IrReference unpackReference(std::string_view bytes) { return Json::from_cbor(bytes); }

} // namespace mirscope
