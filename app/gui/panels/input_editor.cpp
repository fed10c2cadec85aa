// Opens the input in the user's editor, at the line that the selected instruction came from.
#include "analysis/history/history.h"
#include "analysis/history/input_places.h"
#include "gui/panels/panel.h"
#include "support/error.h"
#include "support/process.h"

#include <fmt/format.h>

#include <cstdlib>

namespace mirscope::gui {
namespace {

/// The oldest form of an instruction that a pass made is in the input, if any is.
std::size_t lineInInput(const Run &run, const Position &at, std::optional<InstrId> id,
                        const std::stop_token &stop) {
  const InputPlaces places = findInputPlaces(run, at.function);
  if (id && !places.instrLines.empty() && !places.instrLines.contains(*id))
    if (const std::optional<History> history =
            findHistory(run, at.function, at.pass, *id, {}, stop))
      id = history->steps.back().instr->id();
  return id && places.instrLines.contains(*id) ? places.instrLines.at(*id)
                                               : places.firstLine.value_or(1);
}

/// The variables hold a command with its options, so a shell reads them. The editor outlives us.
/// The shell's process group is killed at its end, so the first `setsid` leaves it before that.
void openEditor(const std::filesystem::path &file, std::size_t line) {
  constexpr std::string_view script = R"(
    if [ -n "$VISUAL" ]; then set -- $VISUAL "$@"; else set -- x-terminal-emulator -e $EDITOR "$@"; fi
    command -v "$1" >/dev/null || { printf %s "$1"; exit 1; }
    setsid -w setsid -f "$@" </dev/null >/dev/null 2>&1)";
  const std::string place = fmt::format("{}:{}", file.string(), line);
  if (std::getenv("VISUAL") == nullptr && std::getenv("EDITOR") == nullptr)
    throw UserError("set VISUAL or EDITOR to open " + place);
  std::string missing;
  if (!runProcess({.program = "sh",
                   .arguments = {"-c", std::string(script), "sh", fmt::format("+{}", line),
                                 std::filesystem::absolute(file)},
                   .onOutput = [&](std::string_view bytes) { missing += bytes; }})
           .succeeded())
    throw UserError(fmt::format("{} could not be started to open {}; set VISUAL", missing, place));
}

class InputEditor : public Panel {
public:
  explicit InputEditor(App &app) : app_(app) {
    app.commands.add({.id = "input.edit",
                      .title = "Open the input at this line in the editor",
                      .menu = Menu::File,
                      .keys = {"Ctrl+Shift+E"},
                      .run = [this] { open(); },
                      .enabled = [this] { return hasTextFile(); }});
  }

private:
  bool hasTextFile() const {
    const Document &document = app_.document;
    const InputKind kind = app_.run().header.input.kind;
    return document.fromFile() && document.tracePath() != document.request().input &&
           (kind == InputKind::Mir || kind == InputKind::Ir);
  }

  void open() {
    job_ = app_.jobs.start("Opening the editor",
                           [trace = app_.document.share(), at = app_.position(),
                            id = app_.selection().instr,
                            file = app_.document.request().input](JobContext &job) {
                             openEditor(file, lineInInput(trace->run(at.run), at, id, job.stop()));
                           });
  }

  App &app_;
  Job job_;
};

} // namespace

std::unique_ptr<Panel> makeInputPanel(App &app) { return std::make_unique<InputEditor>(app); }

} // namespace mirscope::gui
