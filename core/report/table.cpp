#include "report/table.h"

#include <algorithm>

namespace mirscope::report {

Table::Table(std::vector<std::string> headings) {
  for (std::string &heading : headings) {
    toTheRight_.push_back(heading.starts_with('>'));
    heading.erase(0, toTheRight_.back() ? 1 : 0);
  }
  add(std::move(headings));
}

std::string Table::text() const {
  std::vector<std::size_t> widths(toTheRight_.size());
  for (const std::vector<std::string> &row : rows_)
    for (std::size_t i = 0; i < row.size(); ++i)
      widths.at(i) = std::max(widths.at(i), row[i].size());
  std::string out;
  for (const std::vector<std::string> &row : rows_) {
    std::string line;
    for (std::size_t i = 0; i < row.size(); ++i) {
      const std::size_t padding = widths[i] - row[i].size();
      line.append(toTheRight_[i] ? padding : 0, ' ').append(row[i]);
      if (i + 1 < row.size())
        line.append(2 + (toTheRight_[i] ? 0 : padding), ' ');
    }
    out.append(line, 0, line.find_last_not_of(' ') + 1).push_back('\n');
  }
  return out;
}

} // namespace mirscope::report
