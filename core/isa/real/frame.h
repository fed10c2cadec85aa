/// A function's stack, as one lane sees it.
///
///   0          the frames of the callers; a kernel has none
///   0x10010    the stack pointer on entry: arguments, then the frame that the prologue lays out
///   0x14000    until then, its objects, with a gap after each
#pragma once

#include "isa/real/addresses.h"
#include "mir/listing.h"

namespace mirscope::isa {

struct Frame {
  /// The bytes that an address in it may reach.
  struct Object {
    std::uint32_t begin = 0;
    std::uint32_t end = 0;

    bool operator==(const Object &) const = default;
  };

  /// No function called it, so all of scratch is its own.
  bool isEntry = false;
  /// What the stack and frame pointers hold for each byte of a lane's stack.
  unsigned scale = 1;
  Reg stackPointer;
  Reg framePointer;
  Reg descriptor;
  /// Where the arguments on the stack end.
  std::uint32_t argumentsEnd = entryStackPointer;
  /// By address. Those that `localstackalloc` has placed are one.
  std::vector<Object> objects;
  /// By the N of `%stack.N`.
  std::map<std::uint32_t, std::uint32_t> addresses;

  std::optional<std::uint32_t> addressOf(std::uint32_t number) const;
  /// The index of the object that holds all these bytes.
  std::optional<std::size_t> objectAt(std::uint64_t address, unsigned bytes = 0) const;
  /// Whether no caller can see that byte of scratch.
  bool owns(std::uint64_t address) const { return isEntry || address >= entryStackPointer; }
};

inline bool isReturnAddress(Reg reg) { return reg.overlaps(Reg::physical(RegFile::Sgpr, 30, 2)); }

/// Whether the C convention has a function keep that dword, in every release from LLVM 15 on. AGPRs
/// count only where they share a file with the VGPRs.
bool isCalleeSaved(Reg dword);

/// A log does not name the registers, which are then taken to be the usual ones.
Frame findFrame(const Listing &listing, unsigned waveSize);

} // namespace mirscope::isa
