/// Text in aligned columns.
#pragma once

#include <string>
#include <vector>

namespace mirscope::report {

class Table {
public:
  /// A heading that starts with `>` aligns its column to the right.
  explicit Table(std::vector<std::string> headings);

  void add(std::vector<std::string> cells) { rows_.push_back(std::move(cells)); }
  /// The last column is never padded, so long text belongs there.
  std::string text() const;

private:
  std::vector<bool> toTheRight_;
  std::vector<std::vector<std::string>> rows_;
};

} // namespace mirscope::report
