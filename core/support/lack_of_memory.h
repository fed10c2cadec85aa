/// mimalloc's `operator new` calls no new-handler, and aborts.
#pragma once

#include <cerrno>

#ifdef MIRSCOPE_MIMALLOC
#include <mimalloc.h>
#endif

namespace mirscope {

/// For the `main` of a program that links `mirscope_allocator`.
template <void (*End)()> void callOnLackOfMemory() {
#ifdef MIRSCOPE_MIMALLOC
  mi_register_error(
      [](int error, void *) {
        if (error == ENOMEM)
          End();
      },
      nullptr);
#endif
}

} // namespace mirscope
