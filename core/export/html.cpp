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

#include <zlib.h>

namespace mirscope::exports {
namespace {

std::string pageAsset(std::string_view name) { return readFile(bundledFile("assets/page") / name); }

std::string deflated(std::string_view text) {
  uLongf size = compressBound(text.size());
  std::string bytes(size, '\0');
  if (compress(reinterpret_cast<Bytef *>(bytes.data()), &size,
               reinterpret_cast<const Bytef *>(text.data()), text.size()) != Z_OK)
    throw std::bad_alloc();
  bytes.resize(size);
  return bytes;
}

std::string_view quotedValue(std::string_view rest) { return rest.substr(0, rest.find('"')); }

} // namespace

std::string fillPage(std::string_view name, std::string_view json) {
  const std::string data = base64(deflated(json));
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
  return {fillPage("page.html", pageData(subject, findStory(subject)))};
}

} // namespace mirscope::exports
