/// Runs `mirscope show`, and expects it to succeed.
#pragma once

#include "checked.h"

#include <gtest/gtest.h>

namespace mirscope::test {

using Words = std::vector<std::string>;

inline std::string shownText(const std::filesystem::path &input, const std::string &view,
                             const Words &more = {}) {
  Words words{"show", input, "--view", view};
  words.insert(words.end(), more.begin(), more.end());
  const ProgramResult result = runMirscope(words);
  EXPECT_EQ(result.status, 0) << result.err;
  return result.out;
}

inline Json shownJson(const std::filesystem::path &input, const std::string &view,
                      Words more = {}) {
  more.insert(more.begin(), "--json");
  return Json::parse(shownText(input, view, more));
}

} // namespace mirscope::test
