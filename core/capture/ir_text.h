/// Prints an IR function again only when it has changed.
///
/// A change to nothing but the function's own attributes is not noticed, as the text has only the
/// number of their group.
#pragma once

#include "capture/fingerprint.h"
#include "trace/pass.h"

namespace llvm {
class Function;
} // namespace llvm

namespace mirscope::capture {

class IrTracker {
public:
  /// The same pointer as last time where the text is the same.
  const IrRef &read(const llvm::Function &function);

private:
  Fingerprint fingerprint_;
  IrRef text_;
};

} // namespace mirscope::capture
