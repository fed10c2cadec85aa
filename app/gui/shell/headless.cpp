#include "gui/shell/headless.h"

#include "gui/platform/imgui_version.h"
#include "gui/platform/picture.h"
#include "support/error.h"

namespace mirscope::gui {

// Frames are far enough apart that two clicks are never a double click.
Headless::Headless(const Settings &settings, std::filesystem::path stateFolder)
    : shell_(settings, {.rendered = imgui::acceptTextures,
                        .stateFolder = std::move(stateFolder),
                        .frameSeconds = 0.1F}) {
  static std::string clipboard;
  imgui::useClipboard([] { return clipboard.c_str(); }, [](const char *text) { clipboard = text; });
  imgui::renderInSoftware();
  shell_.resize(
      {static_cast<float>(settings.windowWidth), static_cast<float>(settings.windowHeight)}, 1);
}

void Headless::open(Request request) {
  app().document.open(std::move(request));
  settle();
  if (!app().messages.error().empty())
    throw UserError(app().messages.error());
}

void Headless::open(Trace trace) {
  app().document.adopt(std::move(trace));
  settle();
}

void Headless::go(const Position &position, const Selection &selection) {
  app().navigation.go(position, selection);
  settle();
}

void Headless::press(std::string_view chord) { send(KeyPress::parse(chord)); }

void Headless::type(std::string_view text) {
  for (const char32_t character : imgui::codePoints(text))
    shell_.push(Character{character});
  settle();
}

void Headless::moveTo(Spot spot) { send(MouseMove{{spot.x, spot.y}}); }

void Headless::click(Spot spot, std::size_t button) {
  shell_.push(MouseMove{{spot.x, spot.y}});
  shell_.push(MouseButton{button, true});
  send(MouseButton{button, false});
}

void Headless::send(InputEvent event) {
  shell_.push(std::move(event));
  settle();
}

void Headless::settle() {
  runUntil([] { return false; });
}

void Headless::runUntil(const std::function<bool()> &done) {
  shell_.redrawAfter({});
  while (true) {
    if (shell_.wantsFrame()) {
      shell_.buildFrame();
      if (done())
        return;
    } else if (app().jobs.busy()) {
      app().jobs.wait(shell_.sleepLimit());
    } else {
      return;
    }
  }
}

void Headless::savePng(const std::filesystem::path &path) {
  settle();
  writePng(rasterise(*ImGui::GetDrawData()), path);
}

} // namespace mirscope::gui
