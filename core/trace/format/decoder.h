/// Builds a trace from its records, one at a time.
#pragma once

#include "trace/trace.h"

#include <nlohmann/json_fwd.hpp>

#include <functional>

namespace mirscope {

/// `alone` has that function of `whole`, and neither input nor output.
using FunctionTaker = std::function<void(const Run &whole, Run alone, FunctionIndex index)>;

/// Two ways to hold less than the whole trace.
struct Thinning {
  /// Each function of the first run goes there once it is whole, and only its name stays. One with
  /// an error stays whole. IR passes that changed nothing are left out.
  FunctionTaker taker;
  /// The passes of all other functions are left out.
  std::optional<std::string> onlyFunction;
};

class Decoder {
public:
  explicit Decoder(Thinning thinning = {});
  Decoder(const Decoder &) = delete;
  Decoder &operator=(const Decoder &) = delete;
  ~Decoder();

  /// Throws `UserError` for a damaged record or a newer format, and keeps all that came before.
  /// A kind of record that it does not know is passed over.
  void read(std::string_view record) { read(parse(record)); }

  /// The larger half of the work, which any thread may do ahead. It never throws for a bad record.
  struct Parsed {
    std::shared_ptr<const nlohmann::json> fields;
    /// Where there are none, why.
    std::string fault;
  };
  static Parsed parse(std::string_view record);
  void read(const Parsed &record);

  /// All that has been read so far.
  const Trace &trace() const { return trace_; }

private:
  struct RunState;
  Thinning thinning_;
  Trace trace_;
  std::size_t records_ = 0;
  std::unique_ptr<RunState> run_;
};

} // namespace mirscope
