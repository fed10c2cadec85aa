/// A text, list or map that never changes, and whose copies share it. It is for what most passes
/// hand on as it was, such as the live-ins of a block.
#pragma once

#include <memory>

namespace mirscope {

template <class Items> class Shared {
public:
  Shared() = default;
  explicit Shared(Items items)
      : items_(items.empty() ? nullptr : std::make_shared<const Items>(std::move(items))) {}

  const Items &operator*() const {
    static const Items none;
    return items_ ? *items_ : none;
  }
  const Items *operator->() const { return &**this; }

  bool operator==(const Shared &other) const { return items_ == other.items_ || **this == *other; }

private:
  std::shared_ptr<const Items> items_;
};

} // namespace mirscope
