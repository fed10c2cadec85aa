#include "analysis/copies/moves.h"

#include "isa/decoder.h"

#include <fmt/format.h>

#include <algorithm>

namespace mirscope {
namespace {

/// False for a constant, an undefined read, and a register of unknown size.
bool isPlace(const Listing &listing, const isa::Term &term) {
  return term.isRegister() && !term.isUndef && listing.regInfo(term.reg).bits != 0;
}

Place placeAt(const Listing &listing, const isa::Term &term, unsigned dword) {
  Reg reg = term.reg.part(dword);
  // A 16-bit virtual register has a dword to itself.
  if (term.part != isa::Part::Whole && !reg.isStack() && listing.regInfo(reg.whole()).bits > 16) {
    reg.halves = 1;
    reg.firstHalf += term.part == isa::Part::High ? 1 : 0;
  }
  return {reg};
}

void addLaneMove(const Listing &listing, const isa::Decoded &decoded, const isa::Operation &op,
                 Moves &moves) {
  constexpr std::int64_t laneBits = 63;
  const auto inputs = decoded.inputs(op);
  const isa::Term &to = decoded.results(op)[0];
  const bool writes = op.action == isa::Action::WriteLane;
  const bool namesLane = inputs.size() > 1 && inputs[1].isConstant();
  if (!isPlace(listing, inputs[0]) || !isPlace(listing, to) || (writes && !namesLane))
    return;
  DwordMove &move = moves.dwords.emplace_back(DwordMove{{inputs[0].reg.part(0)}, {to.reg.part(0)}});
  if (namesLane)
    (writes ? move.to : move.from).lane = inputs[1].value & laneBits;
}

void addMoves(const Listing &listing, const isa::Decoded &decoded, const isa::Operation &op,
              Moves &moves) {
  for (std::size_t pair = 0; pair < decoded.results(op).size(); ++pair) {
    const isa::Term &from = decoded.inputs(op)[pair];
    const isa::Term &to = decoded.results(op)[pair];
    if (isPlace(listing, from) && isPlace(listing, to))
      for (unsigned i = 0; i < std::min(from.dwords, to.dwords); ++i)
        moves.dwords.push_back({placeAt(listing, from, i), placeAt(listing, to, i), op.block});
  }
}

} // namespace

std::string placeName(const Place &place) {
  const std::string name = compactName(place.reg);
  return place.lane ? fmt::format("{} lane {}", name, *place.lane) : name;
}

std::optional<Moves> findMoves(const Listing &listing, Row row) {
  Moves moves;
  return findMoves(listing, row, moves) ? std::optional(std::move(moves)) : std::nullopt;
}

bool findMoves(const Listing &listing, Row row, Moves &moves) {
  moves.dwords.clear();
  moves.computing.clear();
  const Instr *instr = listing.instr(row);
  if (instr == nullptr || !isa::describe(*instr).mayMove())
    return false;
  const isa::Decoded &decoded = isa::Decoder(listing).decode(row);
  for (const isa::Operation &op : decoded.operations) {
    const std::size_t earlier = moves.dwords.size();
    if (op.moveKind == MoveKind::Lane)
      addLaneMove(listing, decoded, op, moves);
    else if (op.moveKind != MoveKind::None)
      addMoves(listing, decoded, op, moves);
    if (moves.dwords.size() > earlier)
      moves.kind = op.moveKind;
    else if (op.isMain && !op.block)
      for (const auto terms : {decoded.inputs(op), decoded.results(op)})
        for (const isa::Term &term : terms)
          if (term.isRegister() && term.operand != isa::Term::noOperand)
            moves.computing.push_back(term.operand);
  }
  return !moves.dwords.empty();
}

bool crossesBanks(Bank from, Bank to) {
  const auto isVector = [](Bank bank) {
    return bank == Bank::Vgpr || bank == Bank::Agpr || bank == Bank::Av;
  };
  if (isVector(from) && isVector(to))
    return from != to && from != Bank::Av && to != Bank::Av;
  return (isVector(from) && to == Bank::Sgpr) || (from == Bank::Sgpr && isVector(to));
}

} // namespace mirscope
