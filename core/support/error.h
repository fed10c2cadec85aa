/// Failures that the user can mend. Each message says where, what, and what to try.
#pragma once

#include <stdexcept>

namespace mirscope {

/// Bad usage, bad input, or a file that cannot be read or written.
class UserError : public std::runtime_error {
public:
  using std::runtime_error::runtime_error;
};

} // namespace mirscope
