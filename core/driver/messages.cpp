#include "driver/messages.h"

#include "trace/record_fields.h"

namespace mirscope {

void to_json(Json &out, const Subtarget &value);
void from_json(const Json &in, Subtarget &value);

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Job, header, path, function, verify, emit, viewOnly, refuseSlips)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(TargetQuestion, opcodes, classes, regMasks, functions)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(TargetAnswer, table, subtargets)

namespace {

/// Unlike JSON text, CBOR keeps bytes that are not UTF-8.
std::string toCbor(const Json &message) {
  std::string bytes;
  Json::to_cbor(message, bytes);
  return bytes;
}

} // namespace

std::string pack(const Job &job) { return toCbor(job); }
std::string pack(const TargetQuestion &question) { return toCbor(question); }
std::string pack(const TargetAnswer &answer) { return toCbor(answer); }

Job unpackJob(std::string_view bytes) { return Json::from_cbor(bytes); }
TargetQuestion unpackQuestion(std::string_view bytes) { return Json::from_cbor(bytes); }
TargetAnswer unpackAnswer(std::string_view bytes) { return Json::from_cbor(bytes); }

} // namespace mirscope
