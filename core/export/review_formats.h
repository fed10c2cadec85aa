/// A review as a comment for a pull request, or as one page. Neither holds a folder of this
/// machine.
#pragma once

#include "review/review.h"

#include <span>

namespace mirscope::exports {

struct ReviewFormat {
  /// As `--format` takes it.
  std::string_view name;
  std::string_view extension;
  std::string_view title;
  std::string (*write)(const Review &review);
};

std::span<const ReviewFormat> reviewFormats();

} // namespace mirscope::exports
