#include "support/ring.h"

#include "support/error.h"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <system_error>
#include <thread>

namespace mirscope {

struct Ring::Memory {
  static constexpr std::size_t capacity = 1 << 20;
  static constexpr std::size_t cacheLine = 64;

  /// These count from the start, and a new file has them at zero.
  alignas(cacheLine) std::atomic<std::size_t> written;
  alignas(cacheLine) std::atomic<std::size_t> taken;
  alignas(cacheLine) std::array<char, capacity> bytes;
};

int Ring::makeFile() {
  const int descriptor = memfd_create("frames", MFD_CLOEXEC);
  if (descriptor < 0 || ftruncate(descriptor, sizeof(Memory)) == 0)
    return descriptor;
  close(descriptor);
  return -1;
}

Ring::Ring(int descriptor) {
  void *mapped = mmap(nullptr, sizeof(Memory), PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, 0);
  if (mapped == MAP_FAILED)
    throw UserError("cannot share memory with mirscope-worker: " +
                    std::generic_category().message(errno));
  memory_ = static_cast<Memory *>(mapped);
}

Ring::~Ring() { munmap(memory_, sizeof(Memory)); }

void Ring::write(std::string_view bytes) {
  while (!bytes.empty()) {
    const std::size_t written = memory_->written.load(std::memory_order_relaxed);
    const std::size_t waiting = written - memory_->taken.load(std::memory_order_acquire);
    const std::size_t at = written % Memory::capacity;
    const std::size_t size =
        bytes.copy(&memory_->bytes[at], Memory::capacity - std::max(at, waiting));
    memory_->written.store(written + size, std::memory_order_release);
    bytes.remove_prefix(size);
    if (size == 0)
      std::this_thread::sleep_for(std::chrono::microseconds(50));
  }
}

std::string_view Ring::read(std::string &buffer) {
  const std::size_t taken = memory_->taken.load(std::memory_order_relaxed);
  const std::size_t waiting = memory_->written.load(std::memory_order_acquire) - taken;
  const std::size_t at = taken % Memory::capacity;
  const std::size_t size = std::min({waiting, Memory::capacity - at, buffer.size()});
  std::copy_n(&memory_->bytes[at], size, buffer.data());
  memory_->taken.store(taken + size, std::memory_order_release);
  return {buffer.data(), size};
}

} // namespace mirscope
