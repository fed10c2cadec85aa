/// Loads an input straight into a trace file.
#pragma once

#include "driver/request.h"

namespace mirscope {

/// As `load` and then `saveTrace`, but what the linked LLVM records goes to the file as it comes,
/// with no model in memory. Only the notes and outcome of the result are sure to be there, unless
/// the request is `withOtherModes`. A `UserError` leaves no file.
///
/// A trace that is replaced hands on its stops. It stays as it is where the compiler fails before
/// it reaches them all.
Run loadToFile(const Request &request, const std::filesystem::path &output,
               const Observer &observer = {});

} // namespace mirscope
