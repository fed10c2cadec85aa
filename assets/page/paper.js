// The page as it prints: every stop, or else every pass, with the lines that matter in it.
"use strict";

const linesOnPaper = 20;
/** In pixels, of Letter, which is narrower than A4. */
const paperWidth = 960;

/** All of a short function; else what surrounds the selection and the first changes.
 * @param {Scene} at @returns {Span} */
function spanOnPaper(at) {
  const count = at.lines.length;
  const first = Math.max(0, Math.min(focusOf(at) - linesOnPaper / 4, count - linesOnPaper));
  return {first, end: Math.min(count, first + linesOnPaper)};
}

/** @param {Scene | null} at @param {Stop | null} stop */
function sheetOf(at, stop) {
  if (!at) return null;
  layOut(at, paperWidth, linesOnPaper * 24);
  const span = spanOnPaper(at);
  const listing = el("div", "listing");
  drawListing(listing, at, span);
  const lines = at.lines;
  const missed = lines.filter((line, i) => isChanged(line) && (i < span.first || i >= span.end));
  return el("section", "sheet", ...captionOf(at, stop), listing,
    span.end - span.first < lines.length && el("p", "dim small",
      `Lines ${span.first + 1} to ${span.end} of ${lines.length}; ` +
      `${counted(missed.length, "changed line")} outside them.`));
}

function drawPaper() {
  const sheets = page.stops.length > 0 ?
    page.stops.map((stop) => sheetOf(sceneOfStop(stop), stop)) :
    scene.func.passes.map(
      (pass) => sheetOf(sceneAt({...scene.place, pass: pass.index, step: null}), null));
  const findings = [...allFindings().map(findingCard), ...outsideCards()];
  replace(byId("paper"),
    el("h1", "", page.title), el("p", "dim", targetLine(scene)), ...sheets,
    findings.length > 0 &&
      el("section", "sheet", el("h3", "", "Findings"), ...findings),
    ...page.runs.map((run) => el("section", "sheet",
      el("h3", "", page.runs.length > 1 ? `How this was made: ${run.name}` : "How this was made"),
      ...runFacts(run), ...uncheckedList(run))));
}
