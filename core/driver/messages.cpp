#include "driver/messages.h"

#include "trace/format/record_fields.h"

namespace mirscope {

void to_json(Json &out, const Subtarget &value);
void from_json(const Json &in, Subtarget &value);

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Job, header, path, function, verify, printsEverything, viewOnly,
                                   refuseSlips)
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

// The input goes beside its header, in which bitcode would be a list of numbers.
std::string pack(Job job) {
  const std::string content = std::exchange(job.header.input.content, {});
  return toCbor({{"job", job}, {"content", content}});
}

std::string pack(const TargetQuestion &question) { return toCbor(question); }
std::string pack(const TargetAnswer &answer) { return toCbor(answer); }

Job unpackJob(std::string_view bytes) {
  const Json message = Json::from_cbor(bytes);
  Job job = message.at("job");
  message.at("content").get_to(job.header.input.content);
  return job;
}

TargetQuestion unpackQuestion(std::string_view bytes) { return Json::from_cbor(bytes); }
TargetAnswer unpackAnswer(std::string_view bytes) { return Json::from_cbor(bytes); }

} // namespace mirscope
