/// Prints an IR function again only when it has changed.
///
/// A change to nothing but the function's own attributes is not noticed, as the text has only the
/// number of their group.
#pragma once

#include "capture/fingerprint.h"
#include "trace/pass.h"

namespace llvm {
class Function;
class StructType;
} // namespace llvm

namespace mirscope::capture {

/// Prints the functions of one module. An unnamed struct type keeps the number that it first had:
/// LLVM would walk the whole module for each function, to number them anew.
class IrPrinter {
public:
  IrText print(const llvm::Function &function);

private:
  std::string textOf(const llvm::Function &function) const;

  std::vector<llvm::StructType *> structs_;
};

class IrTracker {
public:
  /// The same pointer as last time where the text is the same.
  const IrRef &read(const llvm::Function &function, IrPrinter &printer);

private:
  Fingerprint fingerprint_;
  IrRef text_;
};

} // namespace mirscope::capture
