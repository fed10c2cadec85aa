/// Runs the linked LLVM on an input, in a child process, and gives what it recorded.
///
///   Trace trace = record({.flags = {{"-mcpu=gfx908", "-run-pass=postrapseudos"}}}, input);
///
/// One call makes one run: `Request::llc` and `withOtherModes` are for the caller to act on.
#pragma once

#include "driver/request.h"
#include "support/error.h"
#include "trace/format/encoder.h"

namespace mirscope {

/// The linked LLVM cannot parse the input, which may still be good to view as text.
class UnreadableInput : public UserError {
public:
  using UserError::UserError;
};

/// `input` is already free of a BOM and of CRLF. Bad flags or input throw `UserError`. A compiler
/// that fails, hangs or is stopped does not: the run keeps its passes, and `Run::outcome` says why.
Trace record(const Request &request, const Input &input, const Observer &observer = {});

/// As `record`, but hands each record of the trace file to `sink` and builds no model. The result
/// has only its notes and outcome.
Run streamRecords(const Request &request, const Input &input, const RecordSink &sink,
                  const Observer &observer = {});

} // namespace mirscope
