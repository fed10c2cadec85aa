/// `.mirtrace` files: records in zstd frames, so that `zstdcat` reads them and a file that was cut
/// off opens up to the cut.
#pragma once

#include "support/files.h"
#include "trace/format/decoder.h"
#include "trace/trace.h"

#include <functional>
#include <iosfwd>

struct ZSTD_CCtx_s;

namespace mirscope {

/// Compresses records as they come. The file appears under its name on `commit`.
class TraceFileWriter {
public:
  explicit TraceFileWriter(const std::filesystem::path &path);

  void write(std::string_view record);
  void commit();
  bool canStartOver() const { return file_.isPrivate(); }

private:
  enum class Boundary : std::uint8_t { None, Block, Frame };
  void compress(std::string_view bytes, Boundary boundary);

  OutputFile file_;
  std::shared_ptr<ZSTD_CCtx_s> context_;
  std::string buffer_;
  std::size_t flushed_ = 0;
  std::size_t unflushed_ = 0;
};

void saveTrace(const Trace &trace, const std::filesystem::path &path);

/// Whether a file that begins with these bytes is a trace.
bool looksLikeTrace(std::string_view start);

/// Whether this is a trace file with stops. Much quicker than reading it.
bool holdsWalkthrough(const std::filesystem::path &path);

/// Called after each record with the trace so far. Returns whether to go on.
using ReadProgress = std::function<bool(const Trace &partial)>;

/// A file that is cut off or damaged gives all that precedes the fault, with a `Run::gap`.
/// Throws `UserError` where nothing precedes it, and for a newer format. `name` is for messages.
Trace readTrace(std::istream &in, const std::string &name, const ReadProgress &progress = {},
                const Thinning &thinning = {});
Trace readTrace(const std::filesystem::path &path, const ReadProgress &progress = {});

} // namespace mirscope
