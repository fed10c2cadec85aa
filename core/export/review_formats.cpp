#include "export/review_formats.h"

#include "export/formats.h"
#include "export/markdown_text.h"
#include "export/public_part.h"
#include "review/wording.h"
#include "support/demangle.h"
#include "support/json_writer.h"

#include <fmt/format.h>

namespace mirscope::exports {
namespace {

std::string reviewTitle(const Review &review) {
  return review.folder.empty() && !review.compiles.empty() ? review.compiles.front()->origin.name
                                                           : review.folder.string();
}

/// Takes items while they fit, and counts the rest.
class FittedList {
public:
  FittedList(std::string head, std::size_t room) : head_(std::move(head)), room_(room) {}

  void add(const std::string &item) {
    if (left_ == 0 && head_.size() + items_.size() + item.size() <= room_)
      items_ += item;
    else
      ++left_;
  }

  std::string text() const {
    const std::string rest =
        left_ == 0 ? "" : fmt::format("And {} more; the HTML export has them all.\n\n", left_);
    return items_.empty() && left_ == 0 ? "" : fmt::format("{}{}\n{}", head_, items_, rest);
  }

private:
  std::string head_;
  std::size_t room_;
  std::string items_;
  std::size_t left_ = 0;
};

std::string markdownRow(const ReviewEntry &entry, const std::vector<CostTotal> &columns) {
  const ReviewedFunction &function = *entry.function;
  constexpr std::size_t longestName = 200;
  const std::string name = demangled(function.name);
  std::string row =
      fmt::format("| {}{} | {} |", oneLine(name.size() > longestName ? function.name : name),
                  function.newFindings.empty() ? "" : " **(new finding)**",
                  oneLine(entry.compile->origin.describe()));
  for (const CostTotal &column : columns) {
    const Cost cost = column.row->cost;
    const std::int64_t change = function.worsening(cost);
    row += fmt::format(" {0}{1}{0}{2} |", change > 0 ? "**" : "", costCell(function, cost),
                       change == 0 ? "" : " " + oneLine(sinceText(function, cost)));
  }
  return fmt::format("{} {} |\n", row,
                     oneLine(function.partsAt ? function.partsAt->label : function.verdict));
}

std::string markdownTotals(const std::vector<CostTotal> &totals) {
  FittedList table("### Totals\n\n| Where it differs | A | B | Worse | Better |\n"
                   "|---|--:|--:|--:|--:|\n",
                   longestField);
  for (const CostTotal &total : totals)
    table.add(fmt::format("| {} | {} | {} | {} | {} |\n", total.row->name, total.a, total.b,
                          total.worse, total.better));
  return table.text();
}

std::string reviewAsMarkdown(const Review &whole) {
  const Review review = publicPart(whole);
  constexpr std::size_t longestSide = 1000;
  FittedList news("### Findings and failures\n\n", commentLimit / 4);
  for (const Headline &headline : findHeadlines(review))
    news.add(fmt::format("- **{}** in {}: {}\n", oneLine(headline.title),
                         oneLine(headline.compile->origin.describe()), oneLine(headline.sentence)));
  const std::vector<CostTotal> totals = findTotals(review);
  std::string head = "### Functions that differ, worst first\n\n| Function | Input |";
  std::string rule = "|---|---|";
  for (const CostTotal &total : totals) {
    head += fmt::format(" {} |", total.row->title);
    rule += "---|";
  }
  FittedList table(fmt::format("{} They part at |\n{}---|\n", head, rule), commentLimit / 4);
  FittedList diffs("### Final code, from A to B\n\n", commentLimit / 5);
  for (const ReviewEntry &entry : review.worstFirst()) {
    if (entry.function->differs)
      table.add(markdownRow(entry, totals));
    if (!entry.function->finalDiff.empty())
      diffs.add(fmt::format("#### {}\n\n{}", oneLine(demangled(entry.function->name)),
                            fenced("diff", shortened(entry.function->finalDiff))));
  }
  FittedList rest("### No result\n\n", commentLimit / 16);
  for (const auto &[compile, reason] : findUncompared(review))
    rest.add(fmt::format("- {}: {}\n", oneLine(compile->origin.describe()), oneLine(reason)));
  return fmt::format("## A against B on {}\n\n{}\n\n- A: {}\n- B: {}\n\n{}{}{}{}{}",
                     oneLine(reviewTitle(review)), oneLine(summaryOf(review)),
                     oneLine(describeSide(review, &ReviewedCompile::a).substr(0, longestSide)),
                     oneLine(describeSide(review, &ReviewedCompile::b).substr(0, longestSide)),
                     news.text(), table.text(), markdownTotals(totals), diffs.text(), rest.text());
}

void writePageRow(JsonWriter &out, const ReviewEntry &entry) {
  const ReviewedFunction &function = *entry.function;
  out.field("name", demangled(function.name))
      .field("input", entry.compile->origin.describe())
      .field("verdict", function.verdict)
      .field("partsAt", function.partsAt ? function.partsAt->label : "")
      .field("isFaulty", !function.newFindings.empty())
      .field("diff", function.finalDiff);
  out.key("cells").list([&] {
    for (const CostRow &row : costTable) {
      const std::int64_t change = function.worsening(row.cost);
      out.row(costCell(function, row.cost), change,
              change == 0 ? "" : sinceText(function, row.cost), function.gains(row.cost));
    }
  });
}

void writePage(JsonWriter &out, const Review &review) {
  out.object([&] {
    out.field("title", reviewTitle(review))
        .field("summary", summaryOf(review))
        .field("a", describeSide(review, &ReviewedCompile::a))
        .field("b", describeSide(review, &ReviewedCompile::b));
    out.key("headlines").list([&] {
      for (const Headline &it : findHeadlines(review))
        out.row(it.kind, it.title, it.compile->origin.describe(), it.details);
    });
    out.key("columns").list([&] {
      for (const CostRow &row : costTable)
        out.row(row.title, row.name);
    });
    out.key("rows").list([&] {
      for (const ReviewEntry &entry : review.worstFirst())
        if (entry.function->differs)
          out.object([&] { writePageRow(out, entry); });
    });
    out.key("totals").list([&] {
      for (const CostTotal &total : findTotals(review))
        out.row(total.row->name, total.a, total.b, total.worse, total.better);
    });
    out.key("uncompared").list([&] {
      for (const auto &[compile, reason] : findUncompared(review))
        out.row(compile->origin.describe(), reason);
    });
  });
}

std::string reviewAsPage(const Review &whole) {
  return fillPage("review.html", [&](JsonWriter &out) { writePage(out, publicPart(whole)); });
}

} // namespace

std::span<const ReviewFormat> reviewFormats() {
  static constexpr std::array table{
      ReviewFormat{"markdown", ".md", "Comparison as Markdown", reviewAsMarkdown},
      ReviewFormat{"html", ".html", "Comparison as a page", reviewAsPage}};
  return table;
}

} // namespace mirscope::exports
