/// The table of exports. A new one is a file and a row.
///
///   Exported page = findFormat("html").write({trace, {.pass = "greedy,2"}});
///
/// Each draws the results of the same analyses as the window. Any thread may call them.
#pragma once

#include "export/scope.h"
#include "support/json_writer.h"

#include <filesystem>
#include <span>

namespace mirscope::exports {

/// How much of the input an export holds, beside the code of the passes that it shows.
enum class Embedded : std::uint8_t { Nothing, Function, Whole };

struct Exported {
  std::string bytes;
  /// Sentences for the user, such as what was left out.
  std::vector<std::string> notes;
  Embedded embedded = Embedded::Nothing;
};

struct Format {
  /// As `--format` takes it.
  std::string_view name;
  std::string_view extension;
  /// For a menu.
  std::string_view title;
  /// Whether it is about one pass of one function, as against the whole trace.
  bool ofOnePass = false;
  /// Throws `UserError` where the subject cannot be exported so. Null for the picture, which only
  /// the window can draw.
  Exported (*write)(const Subject &subject) = nullptr;
};

std::span<const Format> formats();

/// Throws a `UserError` that lists the names there are.
const Format &findFormat(std::string_view name);

/// Writes the file as the export is made. The result has no bytes.
Exported writeToFile(const Format &format, Subject subject, const std::filesystem::path &path);

/// `The export embeds gemm and what it refers to, from k.ll.`
std::string describeEmbedded(const Subject &subject, Embedded embedded);

/// One file that holds the page `name`, with all that it needs and its data.
std::string fillPage(std::string_view name, const std::function<void(JsonWriter &)> &writeData);

Exported writeHtml(const Subject &subject);
Exported writeMarkdown(const Subject &subject);
Exported writeJson(const Subject &subject);
Exported writePerfetto(const Subject &subject);
Exported writeLit(const Subject &subject);

} // namespace mirscope::exports
