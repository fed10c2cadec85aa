/// Writes the passes of one run, each as its changes from the one before it in its function.
#pragma once

#include "support/json_writer.h"
#include "trace/pass.h"

namespace mirscope {

class PassEncoder {
public:
  PassEncoder();
  PassEncoder(const PassEncoder &) = delete;
  PassEncoder &operator=(const PassEncoder &) = delete;
  ~PassEncoder();

  FunctionIndex addFunction();
  /// Writes the fields of the record.
  void encode(FunctionIndex function, const PassRun &pass, JsonWriter &out);
  void finishFunction(FunctionIndex function);

private:
  struct State;
  std::unique_ptr<State> state_;
};

} // namespace mirscope
