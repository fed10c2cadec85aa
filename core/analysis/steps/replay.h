/// Applies a pass's edits to the function that it was given.
#pragma once

#include "trace/edit.h"

#include <span>

namespace mirscope {

/// `result` is the pass's recorded end. It supplies the header and place of a block that an edit
/// names before any `PlaceBlock` does. An edit that names a missing instruction is passed over.
SnapshotRef replayEdits(const SnapshotRef &before, std::span<const Edit> edits,
                        const Snapshot &result);

} // namespace mirscope
