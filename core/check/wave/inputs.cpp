#include "check/wave/inputs.h"

#include "isa/real/special_values.h"

#include <algorithm>

namespace mirscope::wave {
namespace {

using Flavour = Palette::Flavour;

Marks originOf(std::uint32_t hash) {
  return (hash & mark::origin) != 0 ? hash & mark::origin : mark::origin;
}

} // namespace

Palette::Palette(const Program &first, const Program &second)
    : flavours{Flavour::Special, Flavour::Small, Flavour::Noise, Flavour::Special, Flavour::Mixed} {
  std::set<std::uint64_t> found;
  std::set<Flavour> floats;
  for (const Program *program : {&first, &second}) {
    for (const Cell &cell : program->cells)
      if (cell.isConstant && cell.initial.has(mark::exact))
        found.insert(cell.initial.bits);
    for (const isa::Calculation &calculation : program->calculations)
      for (const isa::Element &element : calculation.elements)
        if (const isa::Format format = element.sources[0].format; format.isFloat())
          floats.insert(format.bits == 16
                            ? Flavour::Halves
                            : (format.bits == 32 ? Flavour::Singles : Flavour::Doubles));
  }
  constants.assign(found.begin(), found.end());
  flavours.insert(flavours.begin(), floats.begin(), floats.end());
  // An odd number of them meets every launch in turn.
  if (flavours.size() % 2 == 0)
    flavours.push_back(*floats.begin());
}

Inputs::Inputs(const Launch &launch, const Palette &palette, ChosenInputs chosen)
    : launch_(launch), palette_(palette), chosen_(std::move(chosen)),
      flavour_(palette.flavours[launch.seed % palette.flavours.size()]),
      isTame_((launch.seed / palette.flavours.size()) % 2 == 0) {}

std::uint32_t Inputs::draw(std::uint32_t pair, bool isHigh, bool isArgument) const {
  const std::uint32_t both = mix(pair, launch_.salt);
  const std::uint32_t own = mix(both, isHigh ? 1 : 0);
  const auto half = [&](std::uint64_t bits) {
    return static_cast<std::uint32_t>(isHigh ? bits >> 32U : bits);
  };
  const auto asFloat = [&](std::uint32_t random, unsigned bits) {
    return isa::encodeFloat(isa::drawFloat(random, bits, isTame_), bits);
  };
  Flavour flavour = flavour_;
  // Among a kernel's arguments are the counts of its loops.
  if (flavour == Flavour::Mixed || (isArgument && flavour >= Flavour::Halves && both % 2 == 0))
    flavour = flavour == Flavour::Mixed && both % 2 == 0
                  ? palette_.flavours[(both / 2) % palette_.flavours.size()]
                  : Flavour::Small;
  switch (flavour) {
  case Flavour::Small:
    return isHigh && both % 3 == 0 ? 0 : own % 6;
  case Flavour::Noise:
    return own;
  case Flavour::Halves:
    return asFloat(own, 16) | (asFloat(~own, 16) << 16U);
  case Flavour::Singles:
    return asFloat(own, 32);
  case Flavour::Doubles:
    return half(asFloat(both, 64));
  default:
    return both % 4 == 0 ? half(isa::drawInteger(both / 4, 64, palette_.constants))
                         : isa::drawInteger(own, 32, palette_.constants);
  }
}

Value Inputs::of(const Cell &cell, ValueStore &store) const {
  const std::uint32_t pair =
      mix(indexOf(cell.reg.file) + (cell.reg.file == RegFile::Other ? cell.initial.bits : 0),
          cell.reg.firstDword() / 2);
  const bool isHigh = cell.reg.firstDword() % 2 == 1;
  const Marks marks = cell.initial.marks | originOf(cell.initial.bits);
  if (cell.reg.file == RegFile::Scc)
    return {{launch_.salt % 2, 0, marks}};
  const auto hint = chosen_.hints.find(marks & mark::origin);
  const bool hasHint = hint != chosen_.hints.end();
  Value value{{hasHint ? hint->second : draw(pair, isHigh, true), 0, marks}};
  if (cell.isVector) {
    for (std::uint32_t group = 0; group < launch_.groups.size(); ++group)
      store.add(launch_.groups[group],
                {hasHint && group % 2 == 0 ? hint->second : draw(mix(pair, group), isHigh, false),
                 0, marks});
    value = store.finish();
  }
  for (const LaneInput &input : chosen_.registers)
    if (input.reg == cell.reg) {
      const Value changed = store.map(value, [&](Word word) {
        return Word{(word.bits & ~input.mask) | (input.bits & input.mask), 0, marks & mark::origin};
      });
      value = store.blend(value, changed,
                          cell.isVector ? launch_.mask(input.lanes, input.lanes >> 32U) : allLanes);
    }
  return chosen_.onlyLane ? Value{store.at(value, *chosen_.onlyLane)} : value;
}

Word Inputs::at(Location location) const {
  namespace symbols = isa::symbols;
  const bool isHigh = location.address % 8 != 0;
  if (const std::uint64_t entry = (location.address - symbols::table) / 8;
      location.space == Space::Global && entry < symbols::count)
    return Word::exact(symbols::addressAt(entry) >> (isHigh ? 32U : 0U));
  const std::uint32_t pair = mix(location.key() >> 32U, location.address / 8);
  Word word{draw(pair, isHigh, location.address - isa::kernelArguments < isa::mostArgumentBytes), 0,
            originOf(mix(pair, isHigh ? 1 : 0))};
  if (const auto hint = chosen_.hints.find(word.marks); hint != chosen_.hints.end())
    word.bits = hint->second;
  if (const auto chosen = chosen_.memory.find(location.key()); chosen != chosen_.memory.end())
    word.bits = chosen->second;
  return word;
}

} // namespace mirscope::wave
