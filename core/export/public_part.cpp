#include "export/public_part.h"

#include "driver/queries.h"
#include "export/narrow.h"
#include "support/error.h"
#include "support/text.h"

#include <algorithm>
#include <filesystem>

namespace mirscope::exports {
namespace {

/// In each string of a line, keeps what follows the last slash. One after `folderKey` is emptied.
std::string withBareStrings(std::string_view line, std::string_view folderKey) {
  std::string bare;
  while (contains(line, "\"")) {
    bare += line.substr(0, line.find('"') + 1);
    line.remove_prefix(line.find('"') + 1);
    const std::string_view path = line.substr(0, line.find('"'));
    const std::size_t slash = std::max(path.rfind('/') + 1, path.rfind("\\\\") + 1);
    if (!bare.ends_with(folderKey))
      bare += path.substr(slash > 0 && path[slash - 1] == '\\' ? slash + 1 : slash);
    bare += line.substr(path.size(), 1);
    line.remove_prefix(std::min(path.size() + 1, line.size()));
  }
  return bare.append(line);
}

std::string assemblyWithoutFolders(const std::string &line) {
  if (trim(line).starts_with(".file")) {
    // `.file 1 "folder" "name"`
    const bool hasFolder = std::ranges::count(line, '"') >= 4;
    return withBareStrings(line, hasFolder ? line.substr(0, line.find('"') + 1) : "\n");
  }
  // `.loc 1 3 5 ; folder/k.cl:3:5`
  if (!trim(line).starts_with(".loc") || !contains(line, "; "))
    return line;
  const std::size_t comment = line.find("; ") + 2;
  const std::string place = line.substr(0, line.find(" @[", comment));
  return place.substr(0, comment) + place.substr(std::max(comment, place.rfind('/') + 1));
}

Input publicInput(Input input, const std::optional<std::string> &function) {
  input.unedited.clear();
  if (input.content.empty())
    return input;
  const bool isBitcode = input.kind == InputKind::Bitcode;
  std::string text;
  try {
    text = isBitcode ? disassemble(input.content) : input.content;
  } catch (const UserError &) {
    // What the bitcode of a later release holds cannot be seen, so it stays at home.
    return {input.name, input.kind};
  }
  std::string shown = withoutSourceFolders(text);
  if (function && input.kind == InputKind::Mir)
    shown = *function == namelessFunction && !contains(text, "body:") ? shown
                                                                      : narrowMir(shown, *function);
  else if (function)
    shown = narrowIr(shown, *function);
  if (isBitcode && shown == text)
    return input;
  return {input.name, isBitcode ? InputKind::Ir : input.kind, std::move(shown)};
}

class RunCensor {
public:
  RunCensor(Run &run, const std::optional<std::string> &function)
      : run_(run), function_(function) {}

  void apply() {
    RunHeader &header = run_.header;
    header.compiler.path = std::filesystem::path(header.compiler.path).filename();
    names_ = {header.input.name, header.compiler.path};
    header.input = publicInput(header.input, function_);
    run_.output.reset();
    for (std::string &flag : header.flags)
      flag = withoutFolders(flag);
    if (function_)
      dropOtherFunctions();
    for (std::string &note : run_.notes)
      note = withoutFolders(note, names_);
    for (std::string *text : {&run_.gap, &run_.outcome.message, &run_.outcome.diagnostics})
      *text = withoutFolders(*text, names_);
    for (FunctionTrace &function : run_.functions)
      for (PassRef &pass : function.passes)
        if (!pass->details->error.empty() || !pass->details->assembly.empty() ||
            (pass->details->complaints && !pass->details->complaints->empty()))
          pass = publicPass(*pass);
  }

private:
  /// Messages quote code and name functions freely, so only those of this one can stay.
  void dropOtherFunctions() {
    Outcome &outcome = run_.outcome;
    if (!outcome.message.empty() && outcome.function != function_)
      outcome = {outcome.status, "The compiler did not finish, for a cause outside this function."};
    outcome.diagnostics.clear();
    std::erase_if(run_.notes, [&](const std::string &note) {
      return contains(note, "\n") || std::ranges::any_of(run_.functions, [&](const auto &other) {
               return other.info.name != function_ && containsName(note, other.info.name);
             });
    });
  }

  PassRef publicPass(PassRun pass) const {
    pass.details.edit().error = withoutFolders(pass.details->error, names_);
    for (AssemblyLine &line : pass.details.edit().assembly)
      line.text = assemblyWithoutFolders(line.text);
    if (pass.details->complaints)
      for (Complaint &complaint : *pass.details.edit().complaints)
        complaint.detail = withoutFolders(complaint.detail);
    return std::make_shared<const PassRun>(std::move(pass));
  }

  Run &run_;
  const std::optional<std::string> &function_;
  std::vector<std::string> names_;
};

} // namespace

std::string withoutFolders(std::string_view text, const std::vector<std::string> &names) {
  constexpr std::string_view bounds = " \t\n'\"`(=[";
  std::string bare;
  for (std::size_t slash = 0; (slash = text.find('/')) != std::string_view::npos;) {
    const std::size_t start = text.find_last_of(bounds, slash) + 1;
    std::size_t last = text.rfind('/', text.find_first_of(bounds, slash));
    const std::string_view rest = text.substr(0, text.find_first_of(":\n", slash));
    const bool isPath =
        last != slash ||
        contains(text.substr(slash, text.find_first_of(bounds, slash) - slash), ".");
    bool isNamed = false;
    for (const std::string &name : names)
      if (const std::size_t at = rest.rfind('/' + name); !name.empty() && at != std::string::npos) {
        last = at;
        isNamed = true;
      }
    bare += text.substr(0, isPath || isNamed ? start : last + 1);
    text.remove_prefix(last + 1);
  }
  return bare.append(text);
}

std::string withoutSourceFolders(std::string_view code) {
  std::string bare;
  for (const std::string_view line : split(code, '\n')) {
    const std::string_view text = trim(line);
    if (text.starts_with("; ModuleID = '") && contains(line, "/"))
      bare.append(line.substr(0, line.find('\'') + 1)).append(line.substr(line.rfind('/') + 1));
    else if (text.starts_with("source_filename") || contains(text, "!DIFile(") ||
             contains(text, "!DICompileUnit("))
      bare += withBareStrings(line, "directory: \"");
    else if (text.starts_with('!') &&
             containsAny(text, {"(lambda at ", "(unnamed ", "(anonymous "}))
      bare += withoutFolders(line);
    else
      bare += line;
    bare += '\n';
  }
  return bare;
}

Trace publicPart(Trace trace, const std::optional<std::string> &function) {
  for (Run &run : trace.runs)
    RunCensor(run, function).apply();
  return trace;
}

Review publicPart(Review review) {
  const std::optional<std::string> everyFunction;
  for (std::shared_ptr<const ReviewedCompile> &shared : review.compiles) {
    ReviewedCompile compile = *shared;
    const std::filesystem::path input = compile.origin.name;
    compile.origin.name =
        review.folder.empty() ? input.filename() : input.lexically_relative(review.folder);
    compile.error = withoutFolders(compile.error, {input.filename()});
    for (Run *run : {&compile.a, &compile.b})
      RunCensor(*run, everyFunction).apply();
    shared = std::make_shared<const ReviewedCompile>(std::move(compile));
  }
  for (std::string *flags : {&review.addedToA, &review.addedToB})
    *flags = withoutFolders(*flags);
  if (!review.folder.empty())
    review.folder = std::filesystem::weakly_canonical(review.folder).filename();
  return review;
}

} // namespace mirscope::exports
