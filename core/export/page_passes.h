/// The passes of a page and their steps, each with its frame.
///
/// The page holds the steps of a fix, those of a small pass that has a stop, and any that a stop
/// names. A fix with very many steps keeps those nearest to the first decision that differs.
#pragma once

#include "export/page_frame.h"
#include "export/scope.h"

namespace mirscope::exports {

class PagePasses {
public:
  /// Frames go to the open list of `pieces`. All four must outlive this.
  PagePasses(JsonWriter &pieces, const Subject &subject, const std::set<Position> &shown,
             PageTables &tables)
      : subject_(subject), trace_(subject.trace), shown_(shown), frames_(pieces, tables) {}

  /// Adds the frames of the whole passes, which need no verdicts.
  void draw();
  /// Then adds those of the steps of the function at `start`, and returns its `parting` and its
  /// `passes` as JSON.
  std::string fieldsOf(const Position &start, const Story &story);
  /// The files of the fix that the steps name.
  const JsonWriter &sources() const { return sourceList_; }

private:
  struct DrawnPass {
    int frame = 0;
    std::size_t stepCount = 0;
    std::string summary;
    Json beside;
  };

  Json sourceOf(const Run &run, const std::optional<CodeLine> &line);
  Json partingJson();
  int frame(const Position &at, SidesRef sides);
  bool isMachineCode(const Position &at) const;
  Json beside(const Position &at);
  std::set<StepCount> heldSteps(const Position &at, std::size_t count, const Story &story) const;
  Json steps(Position at, std::size_t count, const Story &story);
  void writePass(JsonWriter &out, const Position &at, const DrawnPass &drawn, const Story &story);

  const Subject &subject_;
  const Trace &trace_;
  const std::set<Position> &shown_;
  PageFrames frames_;
  std::map<Position, DrawnPass> drawn_;
  JsonWriter sourceList_;
  Interned sources_{sourceList_};
  std::map<const std::string *, int> sourcePositions_;
  /// Off beside on is on beside off.
  std::map<std::pair<Position, Position>, int> pairFrames_;
  /// Of the function that is being written.
  std::optional<Position> parting_;
  SidesRef sides_;
  SidesRef besideSides_;
};

} // namespace mirscope::exports
