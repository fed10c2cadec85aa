#include "support/scratch.h"

#include "support/error.h"
#include "support/files.h"

#include <cstdlib>

namespace mirscope {

Scratch::Scratch() {
  std::string name = std::filesystem::temp_directory_path() / "mirscope-XXXXXX";
  if (mkdtemp(name.data()) == nullptr)
    throw UserError(name + ": cannot make this folder: " + std::generic_category().message(errno));
  path_ = name;
}

Scratch::~Scratch() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

std::filesystem::path Scratch::write(const std::filesystem::path &name,
                                     std::string_view content) const {
  std::filesystem::create_directories((path_ / name).parent_path());
  writeFile(path_ / name, content);
  return path_ / name;
}

} // namespace mirscope
