/// The dialog of the Lanes panel in which the user sets what a wave starts with.
#pragma once

#include "gui/panels/lanes_values.h"

namespace mirscope::gui {

class InputsDialog {
public:
  void open(std::vector<WaveInput> inputs, const LaneView &view);
  /// Returns whether it changed `wave`.
  bool draw(WaveChoice &wave);

private:
  struct Entry {
    WaveInput input;
    std::string shown;
    std::string typed;
  };

  bool apply(WaveChoice &wave);

  bool isOpen_ = false;
  bool setsAllLanes_ = true;
  LaneView view_;
  std::vector<Entry> entries_;
  std::string error_;
};

} // namespace mirscope::gui
