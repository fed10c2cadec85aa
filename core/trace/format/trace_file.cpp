#include "trace/format/trace_file.h"

#include "support/error.h"
#include "support/parallel.h"
#include "trace/format/encoder.h"

#include <fmt/format.h>
#include <zstd.h>
#include <zstd_errors.h>

#include <fstream>
#include <utility>

namespace mirscope {
namespace {

/// Versions of an instruction repeat each other across passes, which lie megabytes apart.
constexpr int windowLog = 24;
constexpr int compressionLevel = 3;
/// A cut loses the block that it falls in. Small blocks are slow and compress badly, so they grow
/// with the file.
constexpr std::size_t smallestBlock = 4096;
constexpr std::size_t blockShare = 256;
constexpr std::size_t maxRecordBytes = std::size_t{2} << 30U;

/// Hands each record to `take`, until that returns false. Throws where the stream ends badly.
void readRecords(std::istream &in, const std::function<bool(std::string_view)> &take) {
  const std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> context(ZSTD_createDCtx(),
                                                                     ZSTD_freeDCtx);
  if (!context)
    throw std::bad_alloc();
  std::string compressed(ZSTD_DStreamInSize(), '\0');
  std::string plain(ZSTD_DStreamOutSize(), '\0');
  std::string record;
  std::size_t missing = 1;
  while (in.read(compressed.data(), std::ssize(compressed)) || in.gcount() > 0) {
    ZSTD_inBuffer input{compressed.data(), static_cast<std::size_t>(in.gcount()), 0};
    for (bool full = false; input.pos < input.size || (full && missing != 0);) {
      ZSTD_outBuffer output{plain.data(), plain.size(), 0};
      missing = ZSTD_decompressStream(context.get(), &output, &input);
      if (ZSTD_getErrorCode(missing) == ZSTD_error_memory_allocation)
        throw std::bad_alloc();
      if (ZSTD_isError(missing) != 0)
        throw UserError(fmt::format("the file is damaged ({})", ZSTD_getErrorName(missing)));
      full = output.pos == output.size;
      std::string_view rest(plain.data(), output.pos);
      for (std::size_t end = rest.find('\n'); end != std::string_view::npos;
           end = rest.find('\n')) {
        if (!take(record.append(rest.substr(0, end))))
          return;
        record.clear();
        rest.remove_prefix(end + 1);
      }
      if (record.append(rest).size() > maxRecordBytes)
        throw UserError("a record is longer than the limit of 2 GiB");
    }
  }
  if (missing != 0)
    throw UserError("the file is cut off");
  if (!record.empty())
    take(record);
}

/// Gives records to a decoder in their order, while other threads parse those that follow.
class ReadAhead {
public:
  ReadAhead(Decoder &decoder, const ReadProgress &progress)
      : decoder_(decoder), progress_(progress),
        parsing_(2, std::bind_front(&ReadAhead::decode, this)) {}

  /// Returns whether more are wanted.
  bool add(std::string_view record) {
    constexpr std::size_t batchBytes = 256 << 10;
    if (lines_.append(record).append("\n").size() >= batchBytes)
      parsing_.add([lines = std::exchange(lines_, {})] { return parse(lines); });
    return goesOn_;
  }

  /// Returns what is wrong with the first damaged record, if there is one. `cut` is what is wrong
  /// after the last.
  std::string finish(const std::string &cut) {
    parsing_.finish();
    decode(parse(lines_));
    return goesOn_ ? cut : fault_;
  }

private:
  using Batch = std::vector<Decoder::Parsed>;

  static Batch parse(std::string_view lines) {
    Batch batch;
    for (std::size_t end = 0; (end = lines.find('\n')) != std::string_view::npos;
         lines.remove_prefix(end + 1))
      batch.push_back(Decoder::parse(lines.substr(0, end)));
    return batch;
  }

  void decode(const Batch &batch) {
    try {
      for (auto record = batch.begin(); record != batch.end() && goesOn_; ++record) {
        decoder_.read(*record);
        goesOn_ = !progress_ || progress_(decoder_.trace());
      }
    } catch (const UserError &error) {
      fault_ = error.what();
      goesOn_ = false;
    }
  }

  Decoder &decoder_;
  const ReadProgress &progress_;
  std::string lines_;
  bool goesOn_ = true;
  std::string fault_;
  InOrder<Batch> parsing_;
};

} // namespace

TraceFileWriter::TraceFileWriter(const std::filesystem::path &path)
    : file_(path), context_(ZSTD_createCCtx(), ZSTD_freeCCtx),
      buffer_(ZSTD_CStreamOutSize(), '\0') {
  if (!context_)
    throw std::bad_alloc();
  ZSTD_CCtx_setParameter(context_.get(), ZSTD_c_compressionLevel, compressionLevel);
  ZSTD_CCtx_setParameter(context_.get(), ZSTD_c_windowLog, windowLog);
  ZSTD_CCtx_setParameter(context_.get(), ZSTD_c_checksumFlag, 1);
}

void TraceFileWriter::write(std::string_view record) {
  compress(record, Boundary::None);
  unflushed_ += record.size();
  const bool flush = unflushed_ >= std::max(smallestBlock, flushed_ / blockShare);
  compress("\n", flush ? Boundary::Block : Boundary::None);
  if (flush)
    flushed_ += std::exchange(unflushed_, 0);
}

void TraceFileWriter::commit() {
  compress({}, Boundary::Frame);
  file_.commit();
}

void TraceFileWriter::compress(std::string_view bytes, Boundary boundary) {
  const ZSTD_EndDirective atBoundary = boundary == Boundary::Frame ? ZSTD_e_end : ZSTD_e_flush;
  const ZSTD_EndDirective directive = boundary == Boundary::None ? ZSTD_e_continue : atBoundary;
  ZSTD_inBuffer input{bytes.data(), bytes.size(), 0};
  std::size_t pending = 0;
  do {
    ZSTD_outBuffer output{buffer_.data(), buffer_.size(), 0};
    pending = ZSTD_compressStream2(context_.get(), &output, &input, directive);
    if (ZSTD_isError(pending) != 0)
      throw UserError(fmt::format("cannot compress the trace: {}", ZSTD_getErrorName(pending)));
    file_.write({buffer_.data(), output.pos});
  } while (input.pos < input.size || (boundary != Boundary::None && pending != 0));
}

void saveTrace(const Trace &trace, const std::filesystem::path &path) {
  TraceFileWriter writer(path);
  encodeTrace(trace, [&](std::string_view record) { writer.write(record); });
  writer.commit();
}

bool looksLikeTrace(std::string_view start) { return start.starts_with("\x28\xB5\x2F\xFD"); }

bool holdsWalkthrough(const std::filesystem::path &path) {
  if (std::error_code error; path == "-" || !std::filesystem::is_regular_file(path, error))
    return false;
  std::ifstream in(path, std::ios::binary);
  bool found = false;
  try {
    readRecords(in, [&](std::string_view record) {
      found = record.starts_with(R"({"record":"walkthrough")");
      return !found;
    });
  } catch (const UserError &) {
    return false;
  }
  return found;
}

Trace readTrace(std::istream &in, const std::string &name, const ReadProgress &progress,
                const Thinning &thinning) {
  Decoder decoder(thinning);
  ReadAhead ahead(decoder, progress);
  std::string cut;
  try {
    readRecords(in, std::bind_front(&ReadAhead::add, &ahead));
  } catch (const UserError &error) {
    cut = error.what();
  }
  const std::string fault = ahead.finish(cut);
  Trace trace = decoder.trace();
  if (trace.runs.empty())
    throw UserError(fmt::format("{}: {}", name, fault.empty() ? "the trace holds no run" : fault));
  if (!fault.empty())
    trace.runs.front().addGap(
        fmt::format("{}: {}; only what comes before that point is shown.", name, fault));
  return trace;
}

Trace readTrace(const std::filesystem::path &path, const ReadProgress &progress) {
  std::ifstream in(path, std::ios::binary);
  if (!in)
    throw UserError(
        fmt::format("{}: cannot read: {}", path.string(), std::generic_category().message(errno)));
  return readTrace(in, path.string(), progress);
}

} // namespace mirscope
