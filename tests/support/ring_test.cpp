#include "harness/programs.h"
#include "support/error.h"
#include "support/installation.h"
#include "support/ring.h"

#include <gtest/gtest.h>

#include <unistd.h>

#include <algorithm>
#include <random>
#include <thread>

namespace mirscope {
namespace {

TEST(Ring, CarriesManyTimesWhatItHoldsInOrder) {
  std::mt19937 random(1);
  std::string sent(6'000'000, '\0');
  std::ranges::generate(sent, [&] { return static_cast<char>(random()); });
  const int file = Ring::makeFile();
  Ring reader(file);
  Ring writer(file);
  close(file);
  const std::jthread writing([&] {
    for (std::string_view rest = sent; !rest.empty();) {
      const std::string_view piece = rest.substr(0, random() % (2U << (random() % 21)));
      writer.write(piece);
      rest.remove_prefix(piece.size());
    }
  });
  std::string received;
  std::string buffer(70'001, '\0');
  while (received.size() < sent.size())
    received += reader.read(buffer);
  EXPECT_TRUE(received == sent);
  EXPECT_EQ(reader.read(buffer), "");
}

TEST(Ring, OfNoFileIsAnError) { EXPECT_THROW(Ring(-1), UserError); }

TEST(Ring, IsMissedByAWorkerThatIsStartedByHand) {
  const test::ProgramResult result = test::runProgram({workerPath(), "record"});
  EXPECT_EQ(result.status, 2);
  EXPECT_EQ(result.out, "");
  EXPECT_EQ(result.err, "mirscope-worker is started by mirscope; see mirscope --help\n");
}

} // namespace
} // namespace mirscope
