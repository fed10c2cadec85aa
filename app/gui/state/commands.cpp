#include "gui/state/commands.h"

#include <algorithm>
#include <utility>

namespace mirscope::gui {

const Command *Commands::find(std::string_view id) const {
  const auto found = std::ranges::find(commands_, id, &Command::id);
  return found == commands_.end() ? nullptr : &*found;
}

const Command *Commands::forKey(std::string_view key) const {
  const auto found =
      std::find_if(commands_.rbegin(), commands_.rend(), [&](const Command &command) {
        return std::ranges::count(command.keys, key) != 0 && enabled(command);
      });
  return found == commands_.rend() ? nullptr : &*found;
}

bool Commands::enabled(const Command &command) const {
  return (!command.needsPass || hasPass_()) && (!command.enabled || command.enabled());
}

void Commands::request(std::string_view id) {
  defer([this, name = std::string(id)] {
    const Command *command = find(name);
    if (command != nullptr && enabled(*command))
      command->run();
  });
}

std::vector<std::function<void()>> Commands::takeDeferred() { return std::exchange(deferred_, {}); }

} // namespace mirscope::gui
