/// LLVM's own live intervals and register assignments, as they stood after a pass.
///
/// Points name instructions and blocks by id, not by slot index, so an interval that a pass left
/// alone is stored once. Ranges are kept as text and read on demand:
///
///   4r-9r 2B-12r|3:4r-9r      main range, then the subrange of halves 0x3
///
/// `r`, `e` and `d` are the register, early-clobber and dead slots of an instruction; `B` and `E`
/// are the start and end of a block. A segment covers all that lies between in layout order.
#pragma once

#include "mir/register.h"
#include "trace/ids.h"

#include <memory>
#include <vector>

namespace mirscope {

struct CapturedPoint {
  enum class Kind : char {
    BlockStart = 'B',
    BlockEnd = 'E',
    EarlyClobber = 'e',
    Register = 'r',
    Dead = 'd'
  };
  Kind kind = Kind::Register;
  /// A `BlockId` for the first two kinds, else an `InstrId`.
  std::uint32_t id = 0;

  bool operator==(const CapturedPoint &) const = default;
};

struct CapturedRange {
  /// 0 for the main range.
  HalfMask halves = 0;
  std::vector<std::pair<CapturedPoint, CapturedPoint>> segments;

  bool operator==(const CapturedRange &) const = default;
};

std::string formatRanges(const std::vector<CapturedRange> &ranges);
/// Skips what it cannot read.
std::vector<CapturedRange> parseRanges(std::string_view text);

struct CapturedInterval {
  Reg reg;
  /// See `parseRanges`.
  std::string ranges;

  bool operator==(const CapturedInterval &) const = default;
};

struct Assignment {
  Reg virt;
  /// A physical register or a stack slot.
  Reg place;

  bool operator==(const Assignment &) const = default;
};

struct CapturedLiveness {
  /// Of virtual registers, in their order. Share the pointers that did not change.
  std::vector<std::shared_ptr<const CapturedInterval>> intervals;
  /// From `VirtRegMap`, between an allocator and its rewriter.
  std::vector<Assignment> assignments;
};

} // namespace mirscope
