/// Anything that holds a value: a register, part of one, or a stack slot.
///
///   $vgpr4_vgpr5    {Vgpr,    number 0, halves 8..11}
///   $exec_lo        {Exec,    number 0, halves 0..1}
///   %7.sub1         {Virtual, number 7, halves 2..3}
///   %7              {Virtual, number 7, whole}
///   %stack.2        {Stack,   number 2, whole}
///
/// The unit is a 16-bit half, the smallest part that AMDGPU addresses.
#pragma once

#include <compare>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

namespace mirscope {

enum class Bank : std::uint8_t {
  Sgpr,
  Vgpr,
  Agpr,
  /// A virtual register that may become a VGPR or an AGPR.
  Av,
  /// A `vreg_1`: one bit for each lane, which will become a mask in SGPRs.
  Mask,
  Stack,
  /// EXEC, SCC, M0 and the other registers that are never allocated.
  Special,
  Unknown
};

/// "SGPR", "VGPR", "stack", ...
std::string_view bankName(Bank bank);

enum class RegFile : std::uint8_t {
  /// `$noreg`.
  None,
  Virtual,
  Sgpr,
  Vgpr,
  Agpr,
  Ttmp,
  Exec,
  Vcc,
  Scc,
  M0,
  /// Any other physical register, told apart by `number`.
  Other,
  Stack
};

/// One bit for each 16-bit half of a register: bits 2k and 2k+1 are dword k.
using HalfMask = std::uint64_t;

constexpr HalfMask halfMask(unsigned firstHalf, unsigned halves) {
  constexpr unsigned width = 64;
  const HalfMask ones = halves >= width ? ~HalfMask{0} : (HalfMask{1} << halves) - 1;
  return firstHalf >= width ? 0 : ones << firstHalf;
}

struct Reg {
  RegFile file = RegFile::None;
  /// 0 means the whole of a virtual register or stack slot, whose size only its function knows.
  std::uint8_t halves = 0;
  std::uint16_t firstHalf = 0;
  /// The virtual register or slot. Named registers get numbers that hold in this process only, so
  /// files store `mirName`, never this.
  std::uint32_t number = 0;

  static constexpr Reg virt(std::uint32_t number) { return {RegFile::Virtual, 0, 0, number}; }
  static constexpr Reg stackSlot(std::uint32_t number) { return {RegFile::Stack, 0, 0, number}; }
  static constexpr Reg physical(RegFile file, unsigned firstDword, unsigned dwords = 1) {
    return {file, static_cast<std::uint8_t>(2 * dwords), static_cast<std::uint16_t>(2 * firstDword),
            0};
  }

  bool isVirtual() const { return file == RegFile::Virtual; }
  bool isStack() const { return file == RegFile::Stack; }
  bool isPhysical() const { return file != RegFile::None && !isVirtual() && !isStack(); }
  bool isWhole() const { return halves == 0; }
  unsigned firstDword() const { return firstHalf / 2U; }
  /// The dwords touched, or 0 where `isWhole`.
  unsigned dwords() const { return isWhole() ? 0 : ((firstHalf + halves + 1U) / 2) - firstDword(); }
  /// A virtual register or slot without its subregister index; a physical register as it is.
  Reg whole() const { return isPhysical() ? *this : Reg{file, 0, 0, number}; }
  /// `count` dwords of this, counted from its own start.
  Reg part(unsigned dword, unsigned count = 1) const {
    return {file, static_cast<std::uint8_t>(2 * count),
            static_cast<std::uint16_t>(2 * (firstDword() + dword)), number};
  }
  bool overlaps(Reg other) const;

  friend auto operator<=>(const Reg &, const Reg &) = default;
};

/// Reads `$vgpr0_vgpr1`, `%5`, `%name.sub0` or `%stack.3`.
std::optional<Reg> parseReg(std::string_view text);

/// The same from an entry of a list, which may have quotes or a lane mask.
std::optional<Reg> parseListedReg(std::string_view text);

/// Applies an index such as `sub2_sub3` or `sub1_hi16` to a virtual register.
std::optional<Reg> withSubRegIndex(Reg reg, std::string_view index);

/// As MIR writes it: `$vgpr0_vgpr1`, `%5.sub0`, `%stack.3`.
std::string mirName(Reg reg);

/// As people write it: `v[0:1]`, `%5.sub0`, `%5.sub[0:3]`, `slot 3`.
std::string compactName(Reg reg);

/// The bank of a physical register or slot; `Unknown` for a virtual register.
Bank bankOf(Reg reg);

} // namespace mirscope

template <> struct std::hash<mirscope::Reg> {
  std::size_t operator()(mirscope::Reg reg) const noexcept {
    return (std::size_t{reg.number} * 0x9E3779B1U) ^ (std::size_t{reg.firstHalf} << 12U) ^
           (std::size_t{reg.halves} << 4U) ^ static_cast<std::size_t>(reg.file);
  }
};
