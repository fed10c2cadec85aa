/// Small index types, so that one kind of number is never passed as another.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

namespace mirscope {

/// An instruction, for its whole life. Unique within one function of one run.
enum class InstrId : std::uint32_t {};
/// A block, for its whole life, whatever number passes give it.
enum class BlockId : std::uint32_t {};
/// The N of `bb.N`.
enum class BlockNumber : std::uint32_t {};
/// A position in `Trace::runs`.
enum class RunIndex : std::uint32_t {};
/// A position in `Run::functions`.
enum class FunctionIndex : std::uint32_t {};
/// A position in `FunctionTrace::passes`.
enum class PassIndex : std::uint32_t {};
/// The point inside a pass after this many of its steps; 0 is before the first.
enum class StepCount : std::uint32_t {};

template <class Id>
  requires std::is_enum_v<Id>
constexpr std::size_t indexOf(Id id) {
  return static_cast<std::size_t>(id);
}

template <class Id>
  requires std::is_enum_v<Id>
constexpr Id idAt(std::size_t index) {
  return static_cast<Id>(index);
}

} // namespace mirscope
