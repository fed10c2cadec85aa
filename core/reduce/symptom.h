/// A finding or a crash, in terms that stay the same while its input shrinks.
///
///   S_ADD_I32 overwrites the $scc of S_CMP_LT_U32 before S_CSELECT_B32 reads it.
///
/// has the signature `wrong S_ADD_I32 overwrites the of before reads it.`: its severity, the opcode
/// at fault, and the words that name no register, opcode or number. A crash also has the functions
/// at the top of its stack.
#pragma once

#include "trace/trace.h"

#include <stop_token>

namespace mirscope {

struct Symptom {
  std::string function;
  /// Empty for a crash outside any pass.
  PassName pass;
  std::string signature;
  /// For the user: `wrong: prologepilog on pick_buffer`, and what went wrong.
  std::string title;
  std::string sentence;

  bool isSameAs(const Symptom &other) const {
    return function == other.function && pass.argument == other.pass.argument &&
           signature == other.signature;
  }
};

/// What is wrong, then a crash, then what is suspicious.
std::vector<Symptom> findSymptoms(const Run &run, const std::stop_token &stop = {});

} // namespace mirscope
