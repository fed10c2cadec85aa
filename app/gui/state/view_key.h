/// Names a shared result as the key of an `Async`, without keeping it alive.
#pragma once

#include "analysis/sides/sides.h"

namespace mirscope::gui {

template <class Value> class WeakKey {
public:
  WeakKey(const std::shared_ptr<const Value> &value) : value_(value) {}

  bool operator==(const WeakKey &other) const {
    return !value_.owner_before(other.value_) && !other.value_.owner_before(value_);
  }

private:
  std::weak_ptr<const Value> value_;
};

using ViewKey = WeakKey<PassView>;
using SidesKey = WeakKey<Sides>;

} // namespace mirscope::gui
