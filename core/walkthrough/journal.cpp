#include "walkthrough/journal.h"

#include "fix_catalog/catalog.h"
#include "support/error.h"
#include "support/files.h"
#include "support/json_reader.h"
#include "trace/format/record_fields.h"

#include <fmt/format.h>
#include <zlib.h>

#include <algorithm>
#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>
#include <utility>

namespace mirscope {
namespace {

namespace fs = std::filesystem;

constexpr unsigned journalVersion = 1;

fs::path withExtension(fs::path path, const char *extension) {
  return path.replace_extension(extension);
}

std::string encode(const std::vector<AnchoredStop> &stops) {
  Json list = Json::array();
  for (const AnchoredStop &it : stops)
    list.push_back({{"stop", it.stop},
                    {"mode", it.mode ? fixModeName(*it.mode) : ""},
                    {"function", it.function},
                    {"pass", it.pass.argument},
                    {"instance", it.pass.instance},
                    {"instruction", it.instruction}});
  const Json file{{"format", "mirscope-journal"}, {"version", journalVersion}, {"stops", list}};
  return file.dump(1, ' ', false, Json::error_handler_t::replace) + '\n';
}

std::vector<AnchoredStop> decode(const std::string &text) {
  const Json file = parseJson(text);
  if (file.at("version").get<unsigned>() > journalVersion)
    throw UserError("a newer mirscope wrote it");
  std::vector<AnchoredStop> stops;
  for (const Json &it : file.at("stops"))
    stops.push_back({it.at("stop").get<Stop>(),
                     parseFixMode(it.at("mode").get<std::string>()),
                     it.at("function").get<std::string>(),
                     {it.at("pass").get<std::string>(), it.at("instance").get<unsigned>()},
                     it.at("instruction").get<std::string>()});
  return stops;
}

/// Holds the lock of another window's journal, if that window is gone.
class Orphan {
public:
  explicit Orphan(fs::path journal)
      : journal_(std::move(journal)),
        lock_(open(withExtension(journal_, ".lock").c_str(), O_RDWR | O_CLOEXEC)),
        abandoned_(lock_ < 0 || flock(lock_, LOCK_EX | LOCK_NB) == 0) {}
  Orphan(const Orphan &) = delete;
  Orphan &operator=(const Orphan &) = delete;
  ~Orphan() {
    if (lock_ >= 0)
      close(lock_);
  }

  bool abandoned() const { return abandoned_ && fs::exists(journal_); }
  void remove() const {
    fs::remove(journal_);
    fs::remove(withExtension(journal_, ".lock"));
  }

private:
  fs::path journal_;
  int lock_;
  bool abandoned_;
};

void merge(std::vector<AnchoredStop> &into, const std::vector<AnchoredStop> &more) {
  const std::vector<AnchoredStop> earlier = into;
  std::ranges::copy_if(more, std::back_inserter(into), [&](const AnchoredStop &stop) {
    return std::ranges::find(earlier, stop) == earlier.end();
  });
}

} // namespace

Journal::Journal(const fs::path &folder, std::string_view subject)
    : folder_(folder / "unsaved"),
      prefix_(fmt::format(
          "{:08x}-{}-", crc32_z(0, reinterpret_cast<const Bytef *>(subject.data()), subject.size()),
          subject.size())) {}

Journal::~Journal() {
  if (lock_ < 0)
    return;
  unlink(lockPath_.c_str());
  close(lock_);
}

Recovery Journal::recover() {
  std::error_code noFolder;
  std::vector<fs::path> files;
  for (const fs::directory_entry &entry : fs::directory_iterator(folder_, noFolder))
    if (entry.path().extension() == ".json" && entry.path().stem().string().starts_with(prefix_))
      files.push_back(entry.path());
  std::ranges::sort(files);
  Recovery recovery;
  for (const fs::path &file : files) {
    const Orphan orphan(file);
    if (!orphan.abandoned())
      continue;
    std::vector<AnchoredStop> stops = recovery.stops.value_or(std::vector<AnchoredStop>());
    try {
      merge(stops, decode(readFile(file)));
    } catch (const std::exception &error) {
      recovery.problems.push_back(
          fmt::format("{}: unsaved stops could not be read: {}", file.string(), error.what()));
      continue;
    }
    write(stops);
    orphan.remove();
    recovery.stops = std::move(stops);
  }
  return recovery;
}

void Journal::claimFile() {
  constexpr std::string_view extension = ".lock";
  std::error_code reportedBelow;
  fs::create_directories(folder_, reportedBelow);
  std::string name = (folder_ / (prefix_ + "XXXXXX")).string().append(extension);
  lock_ = mkostemps(name.data(), static_cast<int>(extension.size()), O_CLOEXEC);
  if (lock_ < 0)
    throw UserError(fmt::format("{}: cannot keep unsaved stops here: {}; save them with Ctrl+S",
                                folder_.string(), std::generic_category().message(errno)));
  flock(lock_, LOCK_EX);
  lockPath_ = name;
}

void Journal::write(const std::vector<AnchoredStop> &stops) {
  if (lock_ < 0)
    claimFile();
  writeFile(withExtension(lockPath_, ".json"), encode(stops));
}

void Journal::clear() {
  if (lock_ >= 0)
    unlink(withExtension(lockPath_, ".json").c_str());
}

} // namespace mirscope
