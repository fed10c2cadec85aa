/// A value that is made once, by the first thread that wants it.
#pragma once

#include <mutex>
#include <optional>

namespace mirscope {

template <class Value> class Lazy {
public:
  template <class Make> const Value &get(Make make) {
    const std::scoped_lock lock(mutex_);
    if (!value_)
      value_.emplace(make());
    return *value_;
  }

private:
  std::mutex mutex_;
  std::optional<Value> value_;
};

} // namespace mirscope
