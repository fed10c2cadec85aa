/// The semantics of opcodes, by family. Each `decode` function adds the operations of the builder's
/// instruction and returns true, or returns false and adds nothing where the opcode is not of its
/// family or the operands are not as it expects.
///
/// `name` is the opcode without its encoding: `V_ADD_U32` for `V_ADD_U32_e64`.
#pragma once

#include "check/wave/builder.h"
#include "check/wave/opaque_shape.h"

#include <algorithm>
#include <utility>

namespace mirscope::wave {

std::string plainName(std::string_view opcode);

inline bool isOneOf(std::string_view name, std::initializer_list<std::string_view> names) {
  return std::ranges::find(names, name) != names.end();
}

inline bool startsWithAny(std::string_view name, std::initializer_list<std::string_view> starts) {
  return std::ranges::any_of(starts,
                             [&](std::string_view start) { return name.starts_with(start); });
}

/// An instruction's explicit inputs, whatever its encoding.
struct Sources {
  struct Source {
    unsigned operand = 0;
    /// `neg`, `abs` and `op_sel`.
    std::uint32_t modifiers = 0;
  };
  std::vector<Source> list;
  /// The immediates after the last source: `clamp`, offsets, cache policy.
  std::vector<std::int64_t> trailing;

  bool isPlain() const;
};

/// With `literals`, the first immediate that has no register class is a source too.
Sources findSources(const Builder &builder, bool literals = false);
/// Sizes a constant as the opcode's operand does.
Words readSource(Builder &builder, unsigned operand);
/// The implicit operand that reads this register file.
std::optional<unsigned> findImplicitUse(const Builder &builder, RegFile file);
bool definesImplicitly(const Builder &builder, RegFile file);

/// Copies, tuples, spills, selects and lane moves.
bool decodeMove(Builder &builder, std::string_view name);
/// Bit logic, saveexec and comparisons.
bool decodeMask(Builder &builder, std::string_view name);
/// Branches, control-flow pseudos, kills and whole-wave mode.
bool decodeFlow(Builder &builder, std::string_view name);
/// Anything else.
void decodeOpaque(Builder &builder, const OpaqueShape &shape);
/// Once every register has its cells: fills in the empty `Undefine` that follows each call.
void addCallClobbers(Builder &builder);

/// `a` and `b` have equal sizes. `to` is SCC, or masks with `Access::isMask`.
Op &emitCompare(Builder &builder, std::uint8_t relations, NumberType type, Words a, Words b,
                const Words &to);
Words asMask(Words words);

/// The part of SI_ELSE that runs at the top of its block. Returns the lanes that it found on.
Words decodeElseEntry(Builder &builder);
void decodeElse(Builder &builder, const Words &thenLanes);

/// Marks the operations that feed a whole-wave result, in code where nothing sets EXEC for them.
void markWholeWave(Program &program);

} // namespace mirscope::wave
