/// The rows of the overview, as the user has sorted and filtered them.
#pragma once

#include "gui/overview/opener.h"
#include <variant>

namespace mirscope::gui {

class FunctionTable {
public:
  FunctionTable(App &app, FunctionOpener &opener) : app_(app), opener_(opener) {}

  /// Its filter and switch, on the current line.
  void drawControls(const Review &review);
  void draw(const std::shared_ptr<const Review> &review);

private:
  struct Line {
    ReviewEntry entry;
    std::string name;
    std::string input;
    /// `WRONG`, or empty.
    std::string_view mark;
    /// What the filter looks in.
    std::string words;
  };
  /// Besides these, a cost is a column.
  enum class Text : std::uint8_t { Name, Input, Parting };
  using Key = std::variant<Text, Cost>;
  struct Column {
    Key key;
    std::string_view title;
    float left = 0;
    float width = 0;
  };

  void gather();
  std::string_view markOf(const ReviewEntry &entry) const;
  void arrange();
  bool comesBefore(const Line &a, const Line &b) const;
  std::vector<Column> layOut() const;
  void drawHeading(const Column &column);
  void drawLine(const Line &line, const std::vector<Column> &columns);

  App &app_;
  FunctionOpener &opener_;
  std::shared_ptr<const Review> review_;
  std::size_t findings_ = 0;
  std::vector<Line> lines_;
  std::vector<const Line *> shown_;
  /// The costs that any function has.
  std::vector<Cost> costs_;
  std::string filter_;
  bool onlyDiffering_ = true;
  /// Empty for worst first.
  std::optional<Key> sortedBy_;
  bool reversed_ = false;
};

} // namespace mirscope::gui
