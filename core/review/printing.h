/// What `mirscope compare` prints for two runs, or for many.
#pragma once

#include "review/review.h"

namespace mirscope {

std::string reviewText(const Review &review);
std::string reviewJson(const Review &review);

} // namespace mirscope
