/// Loads and stores: an address into a temporary, and then the access.
///
///   DS_READ_I8 %1, 16      Calculate   t0 = %1 + 16
///                          Load        t1 = 1 byte of LDS at t0
///                          Calculate   %2 = t1, with its sign extended
#include "isa/name_patterns.h"
#include "isa/real/calculator.h"

#include <bit>

namespace mirscope::isa {
namespace {

enum class Encoding : std::uint8_t { Global, Flat, Scratch, Buffer, Scalar, ScalarBuffer, Lds };

/// What the name of an opcode says of its access.
struct Transfer {
  Encoding encoding = Encoding::Global;
  bool stores = false;
  /// 0 for an opcode that is no plain load or store.
  unsigned bytes = 0;
  bool isSigned = false;
  /// For DS_READ2 and DS_WRITE2, in how many elements their two offsets count.
  unsigned pairStride = 0;
  /// It reads or writes just this half of its register.
  Part half = Part::Whole;
  bool hasWideAddress = false;
  /// It copies global memory to the LDS address in its first operand.
  bool fillsLds = false;
};

constexpr Table<Encoding> encodings{{Encoding::Global, "GLOBAL_*"},
                                    {Encoding::Flat, "FLAT_*"},
                                    {Encoding::Scratch, "SCRATCH_*"},
                                    {Encoding::Buffer, "BUFFER_*"},
                                    {Encoding::ScalarBuffer, "S_BUFFER_*"},
                                    {Encoding::Scalar, "S_LOAD_*"},
                                    {Encoding::Lds, "DS_*"}};

constexpr Table<unsigned> sizes{{1, "BYTE UBYTE SBYTE B8 U8 I8"},
                                {2, "SHORT USHORT SSHORT B16 U16 I16"},
                                {4, "DWORD B32"},
                                {8, "DWORDX2 B64"},
                                {12, "DWORDX3 B96"},
                                {16, "DWORDX4 B128"},
                                {32, "DWORDX8"},
                                {64, "DWORDX16"}};

/// The words that say nothing which the roles of the operands do not.
constexpr std::string_view plainWords =
    "GLOBAL FLAT SCRATCH BUFFER S DS LOAD STORE READ WRITE READ2 "
    "WRITE2 READ2ST64 WRITE2ST64 D16 HI SADDR ST SVS OFFSET OFFEN "
    "ADDR64 VBUFFER IMM SGPR exact ci ec gfx9";

Transfer readTransferName(std::string_view name) {
  const auto encoding = firstFit(encodings, name);
  if (!encoding || !containsAny(name, {"_LOAD_", "_STORE_", "_READ", "_WRITE"}))
    return {};
  Transfer transfer{
      .encoding = *encoding,
      .stores = containsAny(name, {"_STORE_", "_WRITE"}),
      .pairStride =
          contains(name, "2ST64_") ? 64U : (containsAny(name, {"READ2", "WRITE2"}) ? 1 : 0),
      .half =
          contains(name, "_D16") ? (contains(name, "_HI") ? Part::High : Part::Low) : Part::Whole,
      .hasWideAddress = contains(name, "ADDR64"),
      .fillsLds = consume(name, "GLOBAL_LOAD_ASYNC_TO_LDS_")};
  for (const std::string_view word : split(name, '_'))
    if (const auto bytes = firstFit(sizes, word)) {
      transfer.bytes = *bytes;
      transfer.isSigned = fits(word, "SBYTE SSHORT I8 I16");
    } else if (!fits(word, plainWords)) {
      return {};
    }
  return transfer;
}

const Transfer &transferOf(const Opcode &opcode) {
  thread_local std::unordered_map<const Opcode *, Transfer> known;
  const auto found = known.find(&opcode);
  return found != known.end() ? found->second
                              : known.emplace(&opcode, readTransferName(opcode.name)).first->second;
}

/// The field that holds an immediate offset. One of 64 bits stands for any that is not modelled.
Format offsetField(Encoding encoding, unsigned generation) {
  const auto field = [](unsigned bits, bool isSigned) {
    return Format{static_cast<std::uint8_t>(bits),
                  isSigned ? NumberType::Signed : NumberType::Unsigned};
  };
  if (encoding == Encoding::Lds)
    return field(16, false);
  if (generation >= 12)
    return field(24, true);
  if (encoding == Encoding::Buffer)
    return field(12, false);
  if (generation < 9)
    return field(64, true);
  if (encoding == Encoding::Scalar || encoding == Encoding::ScalarBuffer)
    return field(21, true);
  const unsigned bits = generation == 10 ? 12 : 13;
  return encoding == Encoding::Flat ? field(bits - 1, false) : field(bits, true);
}

Term spareLike(unsigned number, unsigned dwords, bool isVector) {
  Term term = Reader::temporary(number, dwords);
  term.isVector = isVector;
  return term;
}

void access(Reader &reader, Action action, Space space, unsigned bytes, const Term &address,
            const Term &data) {
  const bool stores = action == Action::Store;
  Operation &op = stores ? reader.emit(action, {address, data}, {}, indexOf(space))
                         : reader.emit(action, {address}, {data}, indexOf(space));
  op.detail = bytes;
  op.identity = reader.opcode().nameHash;
  op.effect = stores ? Effect::Store : Effect::None;
  op.isVolatile = reader.syntax().access.isOrdered;
  op.readsMemory = !stores && !reader.syntax().access.isInvariant &&
                   !containsAny(reader.syntax().memory, {"addrspace 4", "addrspace 6"});
  op.isExact = reader.has(Trait::DisableWqm);
  op.isMain = true;
}

class MachineAccess {
public:
  MachineAccess(Reader &reader, const Transfer &transfer)
      : reader_(reader), transfer_(transfer), generation_(reader.decoder().generation()),
        isVector_(transfer.encoding != Encoding::Scalar &&
                  transfer.encoding != Encoding::ScalarBuffer),
        space_(findSpace()) {}

  bool run() {
    constexpr std::int64_t scalesOffset = 1 << 11;
    const std::vector<unsigned> offsets = reader_.findAll(OperandRole::Offset);
    const std::vector<unsigned> data = reader_.findAll(OperandRole::Data);
    const std::size_t count = transfer_.pairStride != 0 ? 2 : 1;
    if ((reader_.immediate(OperandRole::Hint) & scalesOffset) != 0 ||
        (count == 2 && offsets.size() != 2) ||
        (transfer_.stores ? data.size() != count : reader_.operand(0).isDef == transfer_.fillsLds))
      return false;
    // Both addresses come first, as a result may overwrite a register of the address.
    for (unsigned i = 0; i < count; ++i)
      if (!findAddress(address(i), offsets.empty() ? 0 : offsetIn(offsets[i])))
        return false;
    for (unsigned i = 0; i < count; ++i)
      if (transfer_.stores)
        store(address(i), reader_.term(data[i]));
      else if (transfer_.fillsLds)
        fillLds(offsets.empty() ? 0 : offsetIn(offsets[i]));
      else
        load(address(i), reader_.result().slice(i * dwords(), dwords()));
    return true;
  }

private:
  unsigned dwords() const { return (transfer_.bytes + 3) / 4; }
  Term address(unsigned number) const { return spareLike(number, 2, isVector_); }
  Term raw() const { return spareLike(2, dwords(), isVector_); }

  Space findSpace() const {
    switch (transfer_.encoding) {
    case Encoding::Flat:
      return Space::Flat;
    case Encoding::Scratch:
      return Space::Scratch;
    case Encoding::Lds:
      return Space::Lds;
    case Encoding::Buffer:
      break;
    default:
      return Space::Global;
    }
    const std::string_view memory = reader_.syntax().memory;
    const auto resource = reader_.find(OperandRole::Resource);
    const bool isScratch =
        contains(memory, "addrspace")
            ? contains(memory, "addrspace 5")
            : resource && reader_.operand(*resource).reg() == reader_.decoder().frame().descriptor;
    return isScratch ? Space::Scratch : Space::Global;
  }

  std::int64_t offsetIn(unsigned index) const {
    const std::int64_t value = reader_.operand(index).imm();
    if (transfer_.pairStride != 0)
      return (value & 0xFF) * transfer_.pairStride * transfer_.bytes;
    // Until the frame is laid out, the offset from an object may have any size.
    const std::vector<Operand> &operands = reader_.syntax().operands;
    if (std::ranges::count(operands, OperandKind::StackSlot, &Operand::kind) > 0)
      return value;
    const Format field = offsetField(transfer_.encoding, generation_);
    return (field.type == NumberType::Signed ? signExtend(value, field.bits)
                                             : value & lowBits(field.bits)) *
           (isVector_ ? 1 : reader_.decoder().scalarOffsetUnit());
  }

  Format vectorAddressFormat() const {
    if (transfer_.encoding == Encoding::Buffer)
      return {static_cast<std::uint8_t>(transfer_.hasWideAddress ? 64 : 32)};
    if (space_ == Space::Lds || space_ == Space::Scratch)
      return {};
    if (!reader_.find(OperandRole::ScalarAddress))
      return {64};
    const bool isSigned = reader_.listing().subtarget().has("gfx1250-insts");
    return {32, isSigned ? NumberType::Signed : NumberType::Unsigned};
  }

  bool findAddress(const Term &to, std::int64_t offset) {
    constexpr Format resourceBase{48};
    static const Formula &sum = formulaNamed("ADD3");
    Calculator calculator(reader_);
    std::vector<Field> parts;
    const auto add = [&](OperandRole role, Format format) {
      const unsigned size = (format.bits + 31) / 32;
      const auto index = reader_.find(role);
      if (index)
        parts.push_back(calculator.input(reader_.term(*index, size).sized(size), format));
      return index.has_value();
    };
    if (space_ != Space::Scratch)
      add(OperandRole::Resource, resourceBase);
    add(OperandRole::ScalarAddress,
        space_ == Space::Scratch
            ? Format{}
            : (transfer_.encoding == Encoding::ScalarBuffer ? resourceBase : Format{64}));
    add(OperandRole::Address, vectorAddressFormat());
    // Scratch is interleaved by lane, and this offset counts the bytes of all lanes.
    if (add(OperandRole::ScalarOffset, {}) && space_ == Space::Scratch) {
      const unsigned shift = std::countr_zero(32 * reader_.decoder().maskDwords());
      parts.back() = parts.back().part(shift, 32 - shift);
    }
    if (parts.size() >= mostSources || (parts.empty() && transfer_.encoding != Encoding::Scratch))
      return false;
    parts.push_back(calculator.constant(offset, {64}));
    Element element{.formula = &sum, .result = calculator.result(to, {64})};
    std::ranges::copy(parts, element.sources.begin());
    calculator.add(element);
    calculator.emit();
    return true;
  }

  void store(const Term &at, Term data) {
    data = data.sized(dwords());
    if (transfer_.half == Part::High)
      data.part = Part::High;
    access(reader_, Action::Store, space_, transfer_.bytes, at, data);
  }

  void load(const Term &at, Term to) {
    if (transfer_.pairStride == 0)
      to = reader_.result().sized(dwords());
    if (transfer_.bytes >= 4)
      return access(reader_, Action::Load, space_, transfer_.bytes, at, to);
    access(reader_, Action::Load, space_, transfer_.bytes, at, raw());
    Calculator calculator(reader_);
    Field result = calculator.result(to);
    if (transfer_.half != Part::Whole) {
      if (const unsigned last = reader_.explicitCount() - 1; reader_.infoOf(last).tiedTo)
        calculator.copy(result, calculator.input(reader_.term(last).sized(1)));
      result = result.part(transfer_.half == Part::High ? 16 : 0, 16);
    }
    calculator.copy(result, calculator.input(raw(), {static_cast<std::uint8_t>(8 * transfer_.bytes),
                                                     transfer_.isSigned ? NumberType::Signed
                                                                        : NumberType::Unsigned}));
    calculator.emit();
  }

  /// The offset moves both addresses.
  void fillLds(std::int64_t offset) {
    access(reader_, Action::Load, space_, transfer_.bytes, address(0), raw());
    calculateWhole(reader_, formulaNamed("ADD"), address(1),
                   {reader_.term(0).sized(1), Term::constant(offset)});
    access(reader_, Action::Store, Space::Lds, transfer_.bytes, address(1), raw());
  }

  Reader &reader_;
  const Transfer &transfer_;
  unsigned generation_;
  bool isVector_;
  Space space_;
};

/// In `(volatile load (<2 x s16>) from ...`, the type.
GenericType typeInMemory(std::string_view memory) {
  memory.remove_prefix(std::min(memory.find(" (", 1) + 2, memory.size()));
  return parseType(memory.substr(0, memory.find(')')));
}

/// Between a value and its form in memory, whose elements may be narrower.
void repack(Reader &reader, const Typed &to, const Typed &from) {
  const std::string_view name = reader.opcode().name;
  const bool isSplit = to.type.elements == from.type.elements;
  const unsigned count = isSplit ? to.type.elements : 1;
  const unsigned toBits = to.type.bits() / count;
  const unsigned fromBits = from.type.bits() / count;
  Calculator calculator(reader);
  const Field target = calculator.result(to.term);
  const Field source = calculator.input(from.term);
  for (unsigned i = 0; i < count; ++i) {
    const Field first = target.part(i * toBits, 0);
    calculator.copyBits(first, source.part(i * fromBits, 0), std::min(toBits, fromBits));
    const Field sign = source.part(((i + 1) * fromBits) - 1, 1).as({1, NumberType::Signed});
    for (unsigned done = fromBits; done < toBits && contains(name, "EXTLOAD"); done += 32)
      calculator.copy(first.part(done, std::min(toBits - done, 32U)),
                      name == "G_SEXTLOAD" ? sign : Field{});
  }
  // A pass may rely on the range, and on zeros in the rest of a byte.
  if (name != "G_STORE" &&
      (from.type.bits() % 8 != 0 || contains(reader.syntax().memory, "!range")))
    for (Element &element : calculator.calculation().elements)
      element.formula = &formulaNamed("copy-loosely");
  calculator.emit();
}

bool genericAccess(Reader &reader) {
  const auto value = typedOperand(reader, 0);
  const auto pointer = typedOperand(reader, 1);
  const GenericType stored = typeInMemory(reader.syntax().memory);
  const auto space = pointer && pointer->type.space ? spaceOf(*pointer->type.space) : std::nullopt;
  if (!value || !space || stored.bits() == 0 || stored.bits() > value->type.bits() ||
      pointer->type.elements != 1)
    return false;
  const bool stores = reader.opcode().name == "G_STORE";
  const bool isVector = stores || value->term.isVector || value->term.isMask;
  Term address = pointer->term;
  if (address.dwords == 1) {
    const TargetInfo &info = *reader.listing().snapshot().state.info;
    const auto high = info.find("highBitsOf32BitAddress");
    const std::int64_t upper = space == Space::Global && high != info.end()
                                   ? parseNumber<std::uint32_t>(high->second).value_or(0)
                                   : 0;
    address = spareLike(0, 2, isVector);
    calculateWhole(reader, formulaNamed("OR"), address,
                   {pointer->term, Term::constant(upper << 32U, 2)});
  }
  const Typed raw{spareLike(1, (stored.bits() + 31) / 32, isVector), stored};
  if (stores)
    repack(reader, raw, *value);
  access(reader, stores ? Action::Store : Action::Load, *space, (stored.bits() + 7) / 8, address,
         raw.term);
  if (!stores)
    repack(reader, *value, raw);
  return true;
}

/// A fence's first operand is an `llvm::AtomicOrdering`, and its second is 0 for a single thread.
std::uint8_t fenceBits(const Reader &reader) {
  constexpr std::int64_t acquire = 4;
  constexpr std::int64_t release = 5;
  const std::string_view name = reader.opcode().name;
  if (fits(name, "S_BARRIER S_BARRIER_WAIT"))
    return fence::barrier;
  const std::int64_t ordering = reader.operand(0).imm();
  if (!fits(name, "ATOMIC_FENCE G_FENCE") || reader.operand(1).imm() == 0)
    return 0;
  return (ordering != release ? fence::acquires : 0) | (ordering != acquire ? fence::releases : 0);
}

} // namespace

bool decodeMemory(Reader &reader) {
  if (const std::uint8_t bits = reader.has(Quirk::OrdersMemory) ? fenceBits(reader) : 0;
      bits != 0) {
    reader.emit(Action::Wait, {}, {}, bits).ordersMemory = true;
    return true;
  }
  if (isGeneric(reader.opcode().name))
    return fits(reader.opcode().name, "G_LOAD G_SEXTLOAD G_ZEXTLOAD G_STORE") &&
           genericAccess(reader);
  const Transfer &transfer = transferOf(reader.opcode());
  return transfer.bytes != 0 && reader.isUnderstood() && MachineAccess(reader, transfer).run();
}

} // namespace mirscope::isa
