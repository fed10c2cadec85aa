/// Opens MIR as text, for viewing: that of another release, broken MIR, or a bare function body.
#pragma once

#include "trace/trace.h"

namespace mirscope {

enum class MirForm : std::uint8_t { File, BareBody };

/// A run in which each function has only its `input` pass; it has no function where the text has no
/// body. Of `flags` only those that name the processor count.
Run viewMir(const Input &input, MirForm form, const std::vector<std::string> &flags);

} // namespace mirscope
