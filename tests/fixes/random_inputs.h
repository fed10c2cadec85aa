/// Seeded random inputs for the fixes. Each file holds many functions, named `f0` onwards.
#pragma once

#include <random>
#include <string>
#include <vector>

namespace mirscope::test {

/// Gives the same throws with every standard library.
class Dice {
public:
  explicit Dice(unsigned seed) : engine_(seed) {}

  unsigned below(std::size_t bound) { return engine_() % bound; }
  bool oneIn(unsigned chances) { return below(chances) == 0; }
  template <class Value> Value pick(const std::vector<Value> &values) {
    return values[below(values.size())];
  }

private:
  std::mt19937 engine_;
};

/// Allocated gfx908 code with copies of tuples among writes, clobbers and kills. LLVM 16 reads it.
std::string randomAgprCopies(unsigned seed, unsigned functions);

/// One or two EXEC setups, with their inputs defined in various places.
std::string randomInitExecs(unsigned seed, unsigned functions, unsigned waveSize);

/// One copy of a cheap definition, which the coalescer can never join.
std::string randomUnjoinableCopies(unsigned seed, unsigned functions);

/// SSA with any control flow, whose PHIs carry values, undefined values and saved masks.
std::string randomPhis(unsigned seed, unsigned functions, unsigned waveSize);

/// IR with divergent branches and loops, whose PHIs of structs are often given `undef`.
std::string randomShaders(unsigned seed, unsigned functions);

} // namespace mirscope::test
