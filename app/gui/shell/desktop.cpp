#include "gui/shell/desktop.h"

#include "gui/platform/imgui_version.h"
#include "gui/shell/shell.h"
#include "support/error.h"
#include "support/files.h"

#include <GLFW/glfw3.h>
#include <fmt/format.h>
#include <imgui_impl_opengl3.h>

#include <algorithm>

namespace mirscope::gui {
namespace {

std::string keyName(int key, int scancode, bool withControl) {
  static const std::map<int, std::string> named{
      {GLFW_KEY_UP, "Up"},          {GLFW_KEY_DOWN, "Down"},
      {GLFW_KEY_LEFT, "Left"},      {GLFW_KEY_RIGHT, "Right"},
      {GLFW_KEY_PAGE_UP, "PageUp"}, {GLFW_KEY_PAGE_DOWN, "PageDown"},
      {GLFW_KEY_HOME, "Home"},      {GLFW_KEY_END, "End"},
      {GLFW_KEY_ENTER, "Enter"},    {GLFW_KEY_KP_ENTER, "Enter"},
      {GLFW_KEY_ESCAPE, "Escape"},  {GLFW_KEY_SPACE, "Space"},
      {GLFW_KEY_TAB, "Tab"},        {GLFW_KEY_BACKSPACE, "Backspace"},
      {GLFW_KEY_DELETE, "Delete"}};
  if (const auto found = named.find(key); found != named.end())
    return found->second;
  if (key >= GLFW_KEY_F1 && key <= GLFW_KEY_F25)
    return fmt::format("F{}", key - GLFW_KEY_F1 + 1);
  // Letters and signs follow the user's layout, where that has Latin ones.
  const char *printed = glfwGetKeyName(key, scancode);
  const bool latin = printed != nullptr && std::string_view(printed).size() == 1;
  const bool digit = key >= GLFW_KEY_0 && key <= GLFW_KEY_9;
  // On a French keyboard the minus sign is on the key of the 6.
  if (latin && (!digit || (withControl && *printed == '-')))
    return {static_cast<char>(std::toupper(*printed))};
  return key > GLFW_KEY_SPACE && key <= GLFW_KEY_GRAVE_ACCENT ? std::string{static_cast<char>(key)}
                                                              : std::string();
}

bool isSign(unsigned character) {
  return character <= '~' && std::ispunct(static_cast<int>(character)) != 0;
}

Modifiers modifiersOf(int bits) {
  return {(bits & GLFW_MOD_CONTROL) != 0, (bits & GLFW_MOD_ALT) != 0, (bits & GLFW_MOD_SHIFT) != 0};
}

Shell &shellOf(GLFWwindow *window) {
  return *static_cast<Shell *>(glfwGetWindowUserPointer(window));
}

/// The shell works in the pixels of the frame buffer, which on some desktops are finer than those
/// of the window.
void onMove(GLFWwindow *window, double x, double y) {
  int width = 0;
  glfwGetWindowSize(window, &width, nullptr);
  const double density = shellOf(window).size().x / static_cast<double>(std::max(width, 1));
  shellOf(window).push(
      MouseMove{{static_cast<float>(x * density), static_cast<float>(y * density)}});
}

void onButton(GLFWwindow *window, int button, int action, int modifiers) {
  if (button <= GLFW_MOUSE_BUTTON_MIDDLE)
    shellOf(window).push(MouseButton{static_cast<std::size_t>(button), action == GLFW_PRESS,
                                     modifiersOf(modifiers)});
  else if (action == GLFW_PRESS && button <= GLFW_MOUSE_BUTTON_5)
    shellOf(window).app().commands.request(button == GLFW_MOUSE_BUTTON_4 ? "history.back"
                                                                         : "history.forward");
}

void onWheel(GLFWwindow *window, double x, double y) {
  const auto held = [&](int left, int right) {
    return glfwGetKey(window, left) == GLFW_PRESS || glfwGetKey(window, right) == GLFW_PRESS;
  };
  shellOf(window).push(Wheel{{static_cast<float>(x), static_cast<float>(y)},
                             {.ctrl = held(GLFW_KEY_LEFT_CONTROL, GLFW_KEY_RIGHT_CONTROL),
                              .shift = held(GLFW_KEY_LEFT_SHIFT, GLFW_KEY_RIGHT_SHIFT)}});
}

void onKey(GLFWwindow *window, int key, int scancode, int action, int modifiers) {
  const Modifiers held = modifiersOf(modifiers);
  const std::string name = keyName(key, scancode, held.ctrl);
  const bool typesSign = name.size() == 1 && isSign(name[0]) && !held.ctrl && !held.alt;
  if (action != GLFW_RELEASE && !name.empty() && !typesSign)
    shellOf(window).push(KeyPress{name, held});
}

/// A sign is a key by what it types, whichever keys the layout needs for that.
void onCharacter(GLFWwindow *window, unsigned character) {
  shellOf(window).push(Character{character});
  if (isSign(character))
    shellOf(window).push(KeyPress{std::string(1, static_cast<char>(character))});
}

void listen(GLFWwindow *window) {
  glfwSetCursorPosCallback(window, onMove);
  glfwSetMouseButtonCallback(window, onButton);
  glfwSetScrollCallback(window, onWheel);
  glfwSetKeyCallback(window, onKey);
  glfwSetCharCallback(window, onCharacter);
  glfwSetCursorEnterCallback(window, [](GLFWwindow *self, int entered) {
    if (entered == 0 && glfwGetMouseButton(self, GLFW_MOUSE_BUTTON_LEFT) != GLFW_PRESS)
      shellOf(self).push(MouseMove{{-FLT_MAX, -FLT_MAX}});
  });
  glfwSetDropCallback(window, [](GLFWwindow *self, int count, const char **paths) {
    if (count > 0)
      shellOf(self).drop(paths[0]);
  });
  glfwSetWindowRefreshCallback(window, [](GLFWwindow *self) { shellOf(self).redrawAfter({}); });
  glfwSetWindowCloseCallback(
      window, [](GLFWwindow *self) { shellOf(self).app().commands.request("quit.now"); });
  imgui::useClipboard([] { return glfwGetClipboardString(nullptr); },
                      [](const char *text) { glfwSetClipboardString(nullptr, text); });
}

void followSize(GLFWwindow *window, Shell &shell) {
  int width = 0;
  int height = 0;
  float density = 1;
  glfwGetFramebufferSize(window, &width, &height);
  glfwGetWindowContentScale(window, &density, nullptr);
  if (width > 0 && height > 0)
    shell.resize({static_cast<float>(width), static_cast<float>(height)}, density);
}

void present(GLFWwindow *window, const std::map<ImGuiMouseCursor, GLFWcursor *> &cursors) {
  const auto cursor = cursors.find(ImGui::GetMouseCursor());
  glfwSetCursor(window, cursor == cursors.end() ? nullptr : cursor->second);
  ImGui_ImplOpenGL3_NewFrame();
  ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
  glfwSwapBuffers(window);
}

void loop(GLFWwindow *window, Shell &shell) {
  const std::map<ImGuiMouseCursor, GLFWcursor *> cursors{
      {ImGuiMouseCursor_TextInput, glfwCreateStandardCursor(GLFW_IBEAM_CURSOR)},
      {ImGuiMouseCursor_Hand, glfwCreateStandardCursor(GLFW_HAND_CURSOR)},
      {ImGuiMouseCursor_ResizeEW, glfwCreateStandardCursor(GLFW_HRESIZE_CURSOR)},
      {ImGuiMouseCursor_ResizeNS, glfwCreateStandardCursor(GLFW_VRESIZE_CURSOR)}};
  const char *reportFile = std::getenv("MIRSCOPE_FRAME_REPORT");
  std::string title;
  while (!shell.closed()) {
    followSize(window, shell);
    if (shell.wantsFrame()) {
      shell.advance();
      present(window, cursors);
      if (std::exchange(title, shell.title()) != title)
        glfwSetWindowTitle(window, title.c_str());
      if (reportFile != nullptr)
        writeFile(reportFile, formatReport(shell.report()));
      glfwPollEvents();
    } else {
      glfwWaitEventsTimeout(std::chrono::duration<double>(shell.sleepLimit()).count());
    }
  }
}

GLFWwindow *createWindow(const Settings &settings) {
  glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
  glfwWindowHint(GLFW_DEPTH_BITS, 0);
  glfwWindowHint(GLFW_STENCIL_BITS, 0);
  glfwWindowHintString(GLFW_X11_CLASS_NAME, "mirscope");
  glfwWindowHintString(GLFW_X11_INSTANCE_NAME, "mirscope");
  int width = settings.windowWidth;
  int height = settings.windowHeight;
  if (GLFWmonitor *monitor = glfwGetPrimaryMonitor()) {
    float density = 1;
    glfwGetMonitorContentScale(monitor, &density, nullptr);
    glfwGetMonitorWorkarea(monitor, nullptr, nullptr, &width, &height);
    width = std::min(width, static_cast<int>(static_cast<float>(settings.windowWidth) * density));
    height =
        std::min(height, static_cast<int>(static_cast<float>(settings.windowHeight) * density));
  }
  return glfwCreateWindow(width, height, "mirscope", nullptr, nullptr);
}

void show(GLFWwindow *window, const Settings &settings, const Opening &opening,
          const std::string &settingsFault) {
  glfwSetWindowSizeLimits(window, minWindowWidth, minWindowHeight, GLFW_DONT_CARE, GLFW_DONT_CARE);
  glfwMakeContextCurrent(window);
  glfwSwapInterval(1);
  Shell shell(settings, {.wake = glfwPostEmptyEvent,
                         .fontsChanged = imgui::uploadFonts,
                         .stateFolder = statePath(),
                         .tooltipDelay = std::chrono::milliseconds(450)});
  ImGui_ImplOpenGL3_Init("#version 130");
  glfwSetWindowUserPointer(window, &shell);
  listen(window);
  App &app = shell.app();
  if (const Request *request = std::get_if<Request>(&opening))
    app.document.open(*request);
  else if (const ReviewPlan *plan = std::get_if<ReviewPlan>(&opening))
    app.overview.open(app.jobs, app.document, *plan);
  if (!settingsFault.empty())
    shell.app().messages.fail(settingsFault + ". Until then, the layout is not remembered.");
  loop(window, shell);
  glfwHideWindow(window);
  ImGui_ImplOpenGL3_Shutdown();
  if (!settingsFault.empty())
    return;
  try {
    writeSettings(shell.app().settings, settingsPath());
  } catch (const UserError &error) {
    fmt::print(stderr, "mirscope: the layout was not saved: {}\n", error.what());
  }
}

std::string lastFault() {
  const char *description = nullptr;
  glfwGetError(&description);
  return description != nullptr ? description : "GLFW gave no reason";
}

} // namespace

std::optional<std::string> runWindow(const Opening &opening) {
  if (glfwInit() == GLFW_FALSE)
    return lastFault();
  const std::shared_ptr<void> terminate(nullptr, [](void *) { glfwTerminate(); });
  Settings settings;
  std::string settingsFault;
  try {
    settings = readSettings(settingsPath());
  } catch (const UserError &error) {
    settingsFault = error.what();
  }
  GLFWwindow *window = createWindow(settings);
  if (window == nullptr)
    return lastFault();
  show(window, settings, opening, settingsFault);
  return std::nullopt;
}

} // namespace mirscope::gui
