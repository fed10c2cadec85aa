/// A value that most of its owners leave as it was made. Until it is edited, it takes one pointer.
#pragma once

#include <memory>

namespace mirscope {

template <class Value> class Sparse {
public:
  Sparse() = default;
  explicit Sparse(Value value) : value_(std::make_unique<Value>(std::move(value))) {}
  Sparse(const Sparse &other) : value_(other.value_ ? std::make_unique<Value>(*other) : nullptr) {}
  Sparse(Sparse &&) noexcept = default;
  Sparse &operator=(Sparse other) noexcept {
    value_ = std::move(other.value_);
    return *this;
  }
  ~Sparse() = default;

  const Value &operator*() const {
    static const Value none;
    return value_ ? *value_ : none;
  }
  const Value *operator->() const { return &**this; }

  Value &edit() {
    if (!value_)
      value_ = std::make_unique<Value>();
    return *value_;
  }

private:
  std::unique_ptr<Value> value_;
};

} // namespace mirscope
