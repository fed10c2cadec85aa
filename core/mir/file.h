/// Takes a `.mir` file of any release apart, line by line. It is no YAML parser: it reads the
/// layout that LLVM prints and people type.
///
///   --- |                    the IR module
///   ---                      a function, whose entries are
///   name: f                    name
///   body: |                    body
///
/// Every view points into the text that was scanned, which must outlive it.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace mirscope {

/// A key, and all up to the next key that is indented no deeper.
struct MirEntry {
  std::string_view key;
  std::string_view value;
};

struct MirDocument {
  /// Without its quotes and escapes; empty where there is none.
  std::string name;
  /// From its `---` line up to the next.
  std::string_view text;
  std::vector<MirEntry> entries;
  /// The lines below `body:`.
  std::string_view body;

  /// Trimmed; empty where the key is missing.
  std::string_view valueOf(std::string_view key) const;
};

struct MirFile {
  /// From its `--- |` line up to the first function; empty where there is none.
  std::string_view module;
  std::vector<MirDocument> functions;

  /// Null where there is no such function.
  const MirDocument *find(std::string_view name) const;
};

MirFile scanMirFile(std::string_view text);

/// The `target triple` of IR, or of the module in a MIR file; empty where there is none.
std::string_view tripleOfModule(std::string_view text);

/// The entries of a value that is itself a mapping.
std::vector<MirEntry> entriesOf(std::string_view value);
/// The items of a list whose items each start a line with a dash.
std::vector<std::string_view> itemsOf(std::string_view value);
/// Without its comment and its quotes, but with its escapes.
std::string_view scalarOf(std::string_view value);
/// Of an item such as `{ id: 0, class: vgpr_32 }`.
std::string_view fieldOf(std::string_view item, std::string_view key);
/// A name without its quotes and escapes.
std::string unquoted(std::string_view name);

} // namespace mirscope
