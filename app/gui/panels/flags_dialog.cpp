// Runs the input again with other flags, another RUN line or the user's own llc.
#include "driver/flags.h"
#include "driver/queries.h"
#include "driver/run_lines.h"
#include "gui/panels/panel.h"
#include "gui/widgets/widgets.h"
#include "support/text.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <iomanip>
#include <sstream>

namespace mirscope::gui {
namespace {

/// Words are parted by blanks, and one with blanks in it stands in double quotes.
std::vector<std::string> flagWords(const std::string &text) {
  std::istringstream in(text);
  std::vector<std::string> words;
  for (std::string word; in >> std::quoted(word);)
    words.push_back(word);
  return words;
}

std::string flagText(const std::vector<std::string> &flags) {
  std::ostringstream out;
  for (const std::string &flag : flags) {
    if (contains(flag, " "))
      out << std::quoted(flag) << ' ';
    else
      out << flag << ' ';
  }
  return std::string(trim(out.str()));
}

class FlagsDialog : public Panel {
public:
  explicit FlagsDialog(App &app) : app_(app) {
    app.commands.add({.id = "run.flags",
                      .title = "Flags, RUN line and compiler…",
                      .menu = Menu::Run,
                      .keys = {"Ctrl+Shift+R"},
                      .run = [this] { open(); },
                      .enabled =
                          [this] {
                            return mending() || (app_.hasPass() &&
                                                 app_.run().header.input.kind != InputKind::Log);
                          },
                      .needsPass = false});
  }

  void drawOverlay() override {
    dialog("Run again", open_, px(820), [this] { drawContent(); });
  }

private:
  /// Whether the last request was refused, and its error is still on show.
  bool mending() const { return app_.document.refused() && !app_.messages.error().empty(); }

  void open() {
    const Document &document = app_.document;
    request_ = mending() ? *document.refused() : document.requestFor(app_.position().run);
    sameInput_ = app_.hasPass() && (!mending() || request_.input == document.request().input);
    runLines_.clear();
    passes_.clear();
    if (sameInput_) {
      runLines_ = readRunLines(app_.run().header.input.content);
      if (const SnapshotRef &input = app_.function().passes.front()->mir)
        passes_ = passesForStage(input->state);
    }
    flags_ = flagText(request_.flags.value_or(std::vector<std::string>()));
    llc_ = request_.llc.value_or("").string();
    runLine_.reset();
    open_ = wantsFocus_ = true;
  }

  Request edited() const {
    Request request = request_;
    request.flags = flagWords(flags_);
    request.runLine.reset();
    if (runLine_ && flags_ == flagText(runLines_[*runLine_].flags)) {
      request.flags.reset();
      request.runLine = *runLine_ + 1;
    }
    request.llc.reset();
    if (!trim(llc_).empty())
      request.llc = trim(llc_);
    return request;
  }

  void rerun() {
    Request request = edited();
    request.withOtherModes = request.fix.has_value();
    if (sameInput_)
      app_.commands.defer([this, request] { app_.document.rerun(request); });
    else
      app_.host.afterClosing([this, request] { app_.document.open(request); });
  }

  void runBeside() {
    app_.commands.defer([this, request = edited()] {
      app_.document.addRun(request, [this](RunIndex run) { app_.navigation.setBeside(run); });
    });
  }

  void drawRunLines() {
    heading("RUN lines of the file");
    const float pitch = ImGui::GetTextLineHeightWithSpacing();
    const auto drawLine = [this](std::size_t i) {
      if (listRow(runLine_ == i)) {
        runLine_ = i;
        flags_ = flagText(runLines_[i].flags);
        request_.flagsFromFile = true;
      }
      const UseFont font(Font::Code);
      label(elide(fmt::format(" {}: {}", i + 1, flagText(runLines_[i].flags)),
                  ImGui::GetContentRegionAvail().x));
      tooltip(runLines_[i].text);
    };
    child("lines",
          {0, px(4) + (pitch * static_cast<float>(std::min<std::size_t>(runLines_.size(), 5)))},
          [&] {
            ImGui::SetCursorPosY(px(3));
            visibleRows(runLines_.size(), drawLine);
          });
  }

  /// Adds a pass to `-run-pass`, or takes it out, and drops any other way of naming passes.
  void togglePass(const std::string &pass, std::vector<std::string> chosen) {
    if (std::erase(chosen, pass) == 0)
      chosen.push_back(pass);
    std::vector<std::string> flags = flagWords(flags_);
    std::erase_if(flags, [](const std::string &flag) { return namesPasses({flag}); });
    if (!chosen.empty())
      flags.push_back(fmt::format("-run-pass={}", fmt::join(chosen, ",")));
    flags_ = flagText(flags);
  }

  void drawPasses() {
    heading("Passes that fit this MIR, to run in the order clicked");
    const std::string named = flagValue(flagWords(flags_), "run-pass").value_or("");
    const std::vector<std::string_view> chosen = split(named, ',');
    const UseFont font(Font::Small);
    for (const std::string &pass : passes_) {
      if (pass != passes_.front()) {
        ImGui::SameLine(0, px(4));
        if (ImGui::GetContentRegionAvail().x < textWidth(pass) + px(18))
          ImGui::NewLine();
      }
      if (chip(pass, std::ranges::count(chosen, pass) != 0))
        togglePass(pass, {chosen.begin(), chosen.end()});
    }
  }

  void drawCompiler() {
    heading("Compiler");
    ImGui::SetNextItemWidth(-px(100));
    textField("##llc", llc_, "The linked LLVM; or the name or path of your own llc");
    ImGui::SameLine();
    if (!button("Browse…"))
      return;
    open_ = false;
    app_.host.pickFile("Choose an llc", [this](const std::filesystem::path &file) {
      llc_ = file.string();
      open_ = true;
    });
  }

  void drawContent() {
    heading("Flags for llc");
    {
      const UseFont font(Font::Code);
      if (std::exchange(wantsFocus_, false))
        ImGui::SetKeyboardFocusHere();
      ImGui::SetNextItemWidth(-1);
      textField("##flags", flags_, "-mcpu=gfx90a -run-pass=greedy");
    }
    if (!runLines_.empty())
      drawRunLines();
    if (!passes_.empty() && !request_.fix)
      drawPasses();
    if (request_.fix)
      ImGui::Checkbox("Carry on past the fix, to assembly", &request_.fixToTheEnd);
    else
      drawCompiler();
    ImGui::Spacing();
    if (button("Rerun") || keyPressed("Enter")) {
      open_ = false;
      rerun();
    }
    ImGui::SameLine();
    if (button("Run beside this one", sameInput_)) {
      open_ = false;
      runBeside();
    }
    ImGui::SameLine();
    if (button("Cancel"))
      open_ = false;
  }

  App &app_;
  bool open_ = false;
  bool wantsFocus_ = false;
  Request request_;
  bool sameInput_ = false;
  std::vector<RunLine> runLines_;
  std::optional<std::size_t> runLine_;
  std::vector<std::string> passes_;
  std::string flags_;
  std::string llc_;
};

} // namespace

std::unique_ptr<Panel> makeFlagsDialog(App &app) { return std::make_unique<FlagsDialog>(app); }

} // namespace mirscope::gui
