/// A page of `assets/page`, with its style, its scripts and its data put in.
///
/// Nothing that a user wrote is in the markup. It is all in the data, which is compressed and then
/// written in base64, and the script makes only text nodes of it.
#include "export/base64.h"
#include "export/formats.h"
#include "export/page_data.h"
#include "support/files.h"
#include "support/installation.h"
#include "support/text.h"

#define ZLIB_CONST
#include <zlib.h>

namespace mirscope::exports {
namespace {

std::string pageAsset(std::string_view name) { return readFile(bundledFile("assets/page") / name); }

class Deflater {
public:
  Deflater() {
    if (deflateInit(&stream_, Z_DEFAULT_COMPRESSION) != Z_OK)
      throw std::bad_alloc();
  }
  Deflater(const Deflater &) = delete;
  Deflater &operator=(const Deflater &) = delete;
  ~Deflater() { deflateEnd(&stream_); }

  void add(std::string_view text) {
    // From here on, a fifth more bytes are worth a third of the time.
    constexpr std::size_t manyBytes = 12 << 20;
    const bool hurries =
        stream_.total_in < manyBytes && stream_.total_in + text.size() >= manyBytes;
    feed(text, hurries ? Z_BLOCK : Z_NO_FLUSH);
    if (hurries)
      deflateParams(&stream_, Z_BEST_SPEED, Z_DEFAULT_STRATEGY);
  }
  std::string finish(std::string_view text) {
    feed(text, Z_FINISH);
    return std::move(bytes_);
  }

private:
  void feed(std::string_view text, int flush) {
    stream_.next_in = reinterpret_cast<const Bytef *>(text.data());
    stream_.avail_in = text.size();
    do {
      stream_.next_out = reinterpret_cast<Bytef *>(buffer_.data());
      stream_.avail_out = buffer_.size();
      deflate(&stream_, flush);
      bytes_.append(buffer_, 0, buffer_.size() - stream_.avail_out);
    } while (stream_.avail_out == 0);
  }

  z_stream stream_{};
  std::string buffer_ = std::string(1 << 16, '\0');
  std::string bytes_;
};

std::string_view quotedValue(std::string_view rest) { return rest.substr(0, rest.find('"')); }

} // namespace

std::string fillPage(std::string_view name, const std::function<void(JsonWriter &)> &writeData) {
  Deflater deflater;
  const JsonWriter::Overflow overflow = std::bind_front(&Deflater::add, &deflater);
  JsonWriter json(overflow);
  writeData(json);
  const std::string data = base64(deflater.finish(json.text()));
  const std::string outline = pageAsset(name);
  std::string page;
  for (const std::string_view line : split(outline, '\n')) {
    std::string_view tag = trim(line);
    if (consume(tag, R"(<link rel="stylesheet" href=")"))
      page += "<style>\n" + pageAsset(quotedValue(tag)) + "</style>";
    else if (consume(tag, R"(<script src=")"))
      page += "<script>\n" + pageAsset(quotedValue(tag)) + "</script>";
    else if (tag == "@DATA@")
      page += data;
    else
      page += line;
    page += '\n';
  }
  return page;
}

Exported writeHtml(const Subject &subject) {
  return {fillPage("page.html", [&](JsonWriter &out) { writePageData(out, subject); })};
}

} // namespace mirscope::exports
