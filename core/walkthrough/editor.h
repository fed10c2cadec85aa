/// Edits a list of stops, with undo.
///
///   editor.insert({stop});
///   editor.setNote("look at the spill");    // many keystrokes, one undo
///   editor.undo();
///
/// All edits act at the current stop, and do nothing where they make no sense.
#pragma once

#include "trace/walkthrough.h"

namespace mirscope {

class StopEditor {
public:
  explicit StopEditor(std::vector<Stop> stops = {}) : now_{std::move(stops), 0} {}

  const std::vector<Stop> &stops() const { return now_.stops; }
  /// A position in `stops`, unless there are none.
  std::size_t current() const { return now_.current; }
  void choose(std::size_t index);

  /// Puts `stops` after the current one, and makes the first of them current.
  void insert(const std::vector<Stop> &stops);
  void replaceAll(std::vector<Stop> stops);
  void remove();
  void moveTo(std::size_t index);
  void setTitle(std::string title);
  void setNote(std::string note);
  /// Takes all but the title and the note from `view`.
  void setView(const Stop &view);

  bool canUndo() const { return !past_.empty(); }
  bool canRedo() const { return !future_.empty(); }
  void undo();
  void redo();

  /// Changes the stops in every version, as is needed when their positions lose their meaning.
  void rewrite(const std::function<Stop(const Stop &)> &change);

private:
  struct Version {
    std::vector<Stop> stops;
    std::size_t current = 0;
  };
  void remember();
  void type(std::string Stop::*field, std::string text);
  void travel(std::vector<Version> &from, std::vector<Version> &to);

  Version now_;
  std::vector<Version> past_;
  std::vector<Version> future_;
  /// The field that the last edit typed into; more typing there joins that edit.
  std::string Stop::*typing_ = nullptr;
};

} // namespace mirscope
