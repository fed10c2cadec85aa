#include "fix_catalog/marked_source.h"

#include "fix_catalog/catalog.h"
#include "support/text.h"

namespace mirscope {

char MarkedLine::sign() const {
  if (modes.has(FixMode::Off) != modes.has(FixMode::On))
    return modes.has(FixMode::Off) ? '-' : '+';
  return modes == EnumSet<FixMode>() ? ' ' : '~';
}

std::string MarkedLine::modeNames() const {
  std::string names;
  for (const FixMode mode : {FixMode::Off, FixMode::On, FixMode::Review})
    if (modes.has(mode))
      names.append(names.empty() ? "" : ", ").append(fixModeName(mode));
  return names;
}

std::vector<MarkedLine> markSource(std::string_view text) {
  std::vector<MarkedLine> lines;
  EnumSet<FixMode> modes;
  unsigned number = 0;
  for (const std::string_view line : split(text, '\n')) {
    ++number;
    std::string_view names = trim(line);
    if (!consume(names, "// mode: ")) {
      lines.push_back({number, line, modes});
      continue;
    }
    modes = {};
    for (const std::string_view name : split(names, ','))
      if (const std::optional<FixMode> mode = parseFixMode(trim(name)))
        modes.add(*mode);
  }
  return lines;
}

} // namespace mirscope
