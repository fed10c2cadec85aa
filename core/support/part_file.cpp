#include "support/part_file.h"

#include "support/error.h"

#include <fmt/format.h>

#include <array>
#include <atomic>
#include <climits>
#include <csignal>
#include <mutex>
#include <random>
#include <unistd.h>

namespace mirscope {
namespace {

/// Never freed, as a signal handler may read it on another thread.
struct PartSlot {
  std::atomic<bool> taken;
  std::atomic<bool> named;
  std::array<char, PATH_MAX + 1> path;
};

std::array<PartSlot, 64> partSlots;

void removePartsAndEnd(int signal) {
  PartFile::removeAll();
  raise(signal);
}

/// A signal that is ignored, as under `nohup`, stays so.
void catchEndingSignals() {
  struct sigaction action = {};
  action.sa_handler = removePartsAndEnd;
  action.sa_flags = SA_RESETHAND;
  for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGPIPE, SIGXCPU, SIGXFSZ, SIGABRT})
    if (struct sigaction old = {};
        sigaction(signal, nullptr, &old) == 0 && old.sa_handler == SIG_DFL)
      sigaction(signal, &action, nullptr);
}

} // namespace

PartFile::PartFile(const std::filesystem::path &target) {
  static std::once_flag once;
  std::call_once(once, catchEndingSignals);
  const std::string name =
      target.parent_path() / fmt::format("mirscope-{:08x}.part", std::random_device()());
  while (partSlots[slot_].taken.exchange(true))
    if (++slot_ == partSlots.size())
      throw UserError(target.string() + ": cannot write: too many files are being written");
  PartSlot &slot = partSlots[slot_];
  // A name that is cut short here is still too long to open.
  slot.path[name.copy(slot.path.data(), PATH_MAX)] = '\0';
  slot.named = true;
}

PartFile::~PartFile() {
  unlink(path());
  partSlots[slot_].named = false;
  partSlots[slot_].taken = false;
}

const char *PartFile::path() const { return partSlots[slot_].path.data(); }

void PartFile::removeAll() {
  for (const PartSlot &slot : partSlots)
    if (slot.named)
      unlink(slot.path.data());
}

} // namespace mirscope
