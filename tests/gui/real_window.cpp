#include "gui/driver.h"
#include "gui/platform/input.h"
#include "harness/programs.h"
#include "support/files.h"
#include "support/installation.h"
#include "support/text.h"

#include <csignal>
#include <thread>

#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

namespace mirscope::test {
namespace {

using namespace std::chrono_literals;

/// A program that runs beside the test, and ends with this object or with the test's process.
class Child {
public:
  explicit Child(std::vector<std::string> command) {
    std::vector<char *> arguments;
    arguments.reserve(command.size() + 1);
    for (std::string &word : command)
      arguments.push_back(word.data());
    arguments.push_back(nullptr);
    id_ = fork();
    if (id_ < 0)
      throw std::runtime_error("cannot start " + command.front());
    if (id_ == 0) {
      prctl(PR_SET_PDEATHSIG, SIGTERM);
      execvp(arguments.front(), arguments.data());
      _exit(127);
    }
  }
  Child(const Child &) = delete;
  Child &operator=(const Child &) = delete;
  ~Child() { end(SIGTERM); }

  /// Empty while it runs.
  std::optional<int> status(int waiting = WNOHANG) {
    int raw = 0;
    if (!status_ && waitpid(id_, &raw, waiting) == id_)
      status_ = WIFEXITED(raw) ? WEXITSTATUS(raw) : 128 + WTERMSIG(raw);
    return status_;
  }

  void end(int signal) {
    if (!status())
      ::kill(id_, signal);
    status(0);
  }

private:
  pid_t id_ = 0;
  std::optional<int> status_;
};

/// `DISPLAY=:N` of an X server that all tests share. The server picks a free number itself.
const std::string &displaySetting() {
  static std::optional<Child> server;
  static const std::string setting = [] {
    std::array<int, 2> ends{};
    if (pipe(ends.data()) != 0)
      throw std::runtime_error("cannot make a pipe");
    server.emplace(std::vector<std::string>{"Xvfb", "-displayfd", std::to_string(ends[1]),
                                            "-screen", "0", "1600x900x24", "-dpi", "96", "-noreset",
                                            "-nolisten", "tcp"});
    close(ends[1]);
    std::string number;
    for (char digit = 0; read(ends[0], &digit, 1) == 1 && digit != '\n';)
      number += digit;
    close(ends[0]);
    if (number.empty())
      throw std::runtime_error("Xvfb did not start; install xvfb and xdotool");
    return "DISPLAY=:" + number;
  }();
  return setting;
}

void xdotool(std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), {"env", displaySetting(), "xdotool"});
  if (const ProgramResult result = runProgram(arguments); result.status != 0)
    throw std::runtime_error("xdotool failed: " + result.err);
}

std::string keysym(const std::string &chord) {
  static const std::map<std::string, std::string> names{
      {"PageUp", "Prior"},        {"PageDown", "Next"}, {"Enter", "Return"}, {"Space", "space"},
      {"Backspace", "BackSpace"}, {"=", "equal"},       {"-", "minus"},      {".", "period"}};
  auto [key, held] = gui::KeyPress::parse(chord);
  if (names.contains(key))
    key = names.at(key);
  else if (key.size() == 1)
    key[0] = static_cast<char>(std::tolower(key[0]));
  return std::string(held.ctrl ? "ctrl+" : "") + (held.alt ? "alt+" : "") +
         (held.shift ? "shift+" : "") + key;
}

} // namespace

struct RealWindow::Process : Child {
  using Child::Child;
};

RealWindow::RealWindow(const std::vector<std::string> &arguments, const std::filesystem::path &home,
                       const std::vector<std::string> &environment) {
  const std::filesystem::path folder = home.empty() ? scratch_.path() : home;
  // Mesa's driver leaks as it is unloaded; the tests with no display look for our own leaks.
  std::vector<std::string> command{"env",
                                   "-u",
                                   "WAYLAND_DISPLAY",
                                   "LSAN_OPTIONS=detect_leaks=0",
                                   displaySetting(),
                                   "XDG_CONFIG_HOME=" + (folder / "config").string(),
                                   "XDG_STATE_HOME=" + (folder / "state").string(),
                                   "MIRSCOPE_FRAME_REPORT=" + (scratch_ / "frame.json").string(),
                                   workerPath().replace_filename("mirscope")};
  command.insert(command.end() - 1, environment.begin(), environment.end());
  command.insert(command.end(), arguments.begin(), arguments.end());
  // With no window manager, keys go to the window under the mouse. This corner of it is blank.
  xdotool({"mousemove", "1", "1"});
  process_ = std::make_unique<Process>(command);
  waitUntil([this] { return report_.settled; });
}

RealWindow::~RealWindow() = default;

void RealWindow::setKeyboard(const std::string &layout) {
  if (const ProgramResult result = runProgram({"env", displaySetting(), "setxkbmap", layout});
      result.status != 0)
    throw std::runtime_error("setxkbmap failed: " + result.err);
}

void RealWindow::waitUntil(const std::function<bool()> &condition) {
  const auto limit = std::chrono::steady_clock::now() + 180s;
  std::string last;
  while (true) {
    if (std::filesystem::exists(scratch_ / "frame.json"))
      if (std::string now = readFile(scratch_ / "frame.json"); now != last) {
        report_ = gui::parseReport(now);
        last = std::move(now);
      }
    if (condition())
      return;
    if (const auto status = process_->status(); status && !condition())
      throw std::runtime_error("the window ended with status " + std::to_string(*status));
    if (std::chrono::steady_clock::now() > limit)
      throw std::runtime_error("the window never got there; it shows:\n" + screen());
    std::this_thread::sleep_for(10ms);
  }
}

void RealWindow::send(std::vector<std::string> arguments, std::size_t presses) {
  const std::size_t expected = report_.presses + presses;
  xdotool(std::move(arguments));
  waitUntil(
      [&] { return process_->status() == 0 || (report_.presses >= expected && report_.settled); });
}

void RealWindow::press(const std::string &key) { send({"key", keysym(key)}, 1); }

void RealWindow::type(const std::string &text) {
  send({"type", "--delay", "2", "--", text}, text.size());
}

void RealWindow::moveTo(gui::Spot spot) {
  const int x = static_cast<int>(spot.x);
  const int y = static_cast<int>(spot.y);
  xdotool({"mousemove", std::to_string(x), std::to_string(y)});
  const bool already = x == 1 && y == 1;
  waitUntil([&] {
    return report_.settled && (already || (report_.mouse.x == static_cast<float>(x) &&
                                           report_.mouse.y == static_cast<float>(y)));
  });
}

void RealWindow::clickAt(gui::Spot spot, int button) {
  send({"mousemove", std::to_string(static_cast<int>(spot.x)),
        std::to_string(static_cast<int>(spot.y)), "click", button == 0 ? "1" : "3"},
       1);
}

void RealWindow::drag(gui::Spot from, gui::Spot to) {
  const auto number = [](float value) { return std::to_string(static_cast<int>(value)); };
  send({"mousemove", number(from.x), number(from.y), "mousedown", "1", "mousemove", number(to.x),
        number(to.y), "mouseup", "1"},
       1);
}

void RealWindow::scroll(int notches) {
  const auto count = static_cast<std::size_t>(std::abs(notches));
  send({"click", "--repeat", std::to_string(count), "--delay", "2", notches > 0 ? "5" : "4"},
       count);
}

int RealWindow::quit() {
  xdotool({"key", "ctrl+q"});
  waitUntil([this] { return process_->status().has_value(); });
  return *process_->status();
}

void RealWindow::kill() { process_->end(SIGKILL); }

} // namespace mirscope::test
