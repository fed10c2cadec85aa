/// Tells one view from another without keeping it alive. A view of a large function takes a hundred
/// megabytes, and a hidden panel would otherwise hold on to the last one that it drew.
#pragma once

#include "analysis/pass_view.h"

namespace mirscope::gui {

class ViewKey {
public:
  ViewKey(const PassViewRef &view) : view_(view) {}

  bool operator==(const ViewKey &other) const {
    return !view_.owner_before(other.view_) && !other.view_.owner_before(view_);
  }

private:
  std::weak_ptr<const PassView> view_;
};

} // namespace mirscope::gui
