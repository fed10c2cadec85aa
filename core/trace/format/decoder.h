/// Builds a trace from its records, one at a time.
#pragma once

#include "trace/trace.h"

namespace mirscope {

class Decoder {
public:
  Decoder();
  Decoder(const Decoder &) = delete;
  Decoder &operator=(const Decoder &) = delete;
  ~Decoder();

  /// Throws `UserError` for a damaged record or a newer format, and keeps all that came before.
  /// A kind of record that it does not know is passed over.
  void read(std::string_view record);

  /// All that has been read so far.
  const Trace &trace() const { return trace_; }

private:
  struct RunState;
  Trace trace_;
  std::size_t records_ = 0;
  std::unique_ptr<RunState> run_;
};

} // namespace mirscope
