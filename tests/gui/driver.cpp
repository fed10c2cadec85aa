#include "gui/driver.h"

#include "gui/shell/headless.h"
#include "support/text.h"

#include <algorithm>

namespace mirscope::test {

gui::Spot Driver::find(const std::string &text, std::size_t nth) const {
  if (const auto spot = report_.find(text, nth))
    return *spot;
  throw std::runtime_error("the window does not show '" + text + "':\n" + screen());
}

void Driver::command(const std::string &title) {
  press("Ctrl+P");
  type(title);
  press("Enter");
}

bool Driver::shows(const std::string &text) const {
  return std::ranges::any_of(
      report_.texts, [&](const gui::DrawnText &piece) { return contains(piece.text, text); });
}

std::string Driver::screen() const {
  std::string all;
  for (const gui::DrawnText &piece : report_.texts)
    all += piece.text + " | ";
  return all + "\n";
}

std::string Driver::state(const std::string &name) const {
  const auto found = report_.state.find(name);
  return found == report_.state.end() ? "" : found->second;
}

HeadlessWindow::HeadlessWindow(const std::optional<Request> &request, int width, int height)
    : window_(std::make_unique<gui::Headless>(
          gui::Settings{.windowWidth = width, .windowHeight = height})) {
  if (request)
    window_->open(*request);
  settle();
}

HeadlessWindow::HeadlessWindow(Trace trace) : window_(std::make_unique<gui::Headless>()) {
  window_->open(std::move(trace));
  settle();
}

HeadlessWindow::~HeadlessWindow() = default;

gui::App &HeadlessWindow::app() { return window_->app(); }

void HeadlessWindow::settle() {
  window_->settle();
  report_ = window_->shell().report();
}

void HeadlessWindow::press(const std::string &key) {
  window_->shell().push(gui::KeyPress::parse(key));
  settle();
}

void HeadlessWindow::type(const std::string &text) {
  window_->type(text);
  settle();
}

void HeadlessWindow::clickAt(gui::Spot spot, int button) {
  window_->click(spot, button);
  settle();
}

void HeadlessWindow::moveTo(gui::Spot spot) {
  window_->shell().push(gui::MouseMove{{spot.x, spot.y}});
  settle();
}

void HeadlessWindow::drag(gui::Spot from, gui::Spot to) {
  window_->moveTo(from);
  window_->send(gui::MouseButton{0, true});
  window_->moveTo(to);
  window_->send(gui::MouseButton{0, false});
  settle();
}

void HeadlessWindow::scroll(int notches) {
  window_->shell().push(gui::Wheel{{0, static_cast<float>(-notches)}});
  settle();
}

} // namespace mirscope::test
