#include "check/trial.h"

namespace mirscope::check {

std::string_view shortfallOf(Ending ending) {
  switch (ending) {
  case Ending::OutOfFuel:
    return "a loop does not end on the values that were tried";
  case Ending::UndefinedControl:
    return "a branch depends on an undefined value";
  case Ending::UnknownBranch:
    return "a branch that the simulator cannot follow";
  default:
    return "";
  }
}

bool copiesSccAsMask(const Program &program) {
  const auto &properties = program.listing->snapshot().state.properties;
  return properties.contains("IsSSA") && !properties.contains("Legalized") && !program.isGeneric;
}

Trial::Trial(const Pairing &pairing) : pairing_(pairing) {
  conventions_.sccCopiesAreMasks = copiesSccAsMask(pairing.before());
  conventions_.ignoresUndefFlags = pairing.undefFlags() == UndefFlags::AreIdle;
}

std::size_t Trial::fuelBefore() const { return 1500 + (12 * pairing_.before().ops.size()); }

std::size_t Trial::fuelAfter() const {
  const std::size_t ops = pairing_.after().ops.size();
  const std::size_t growth = 1 + (ops / std::max<std::size_t>(pairing_.before().ops.size(), 1));
  // A pass may turn one instruction into a loop over the lanes.
  return before_.ending == Ending::OutOfFuel ? growth * before_.length
                                             : (16 * growth * before_.length) + (64 * ops);
}

} // namespace mirscope::check
