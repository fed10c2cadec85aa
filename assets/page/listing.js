// The listing: one line is one instruction in every column. Only the lines in sight are drawn.
"use strict";

const headHeight = 56;

/** @param {Scene} at @param {Span} span */
function columnsOf(at, span) {
  const contrast = at.frame.contrast;
  const analysed = (/** @type {typeof execColumn} */ draw, /** @type {string} */ name) =>
    (contrast && at.widths[name] > 0 ? [draw(at, span, contrast)] : []);
  const all = [
    ...(hasBefore(at) && !at.stacked ? [codeColumn(at, span, 0)] : []),
    ...analysed(execColumn, "exec"),
    codeColumn(at, span, 1),
    ...analysed(waitsColumn, "waits"),
    ...analysed(insertedColumn, "inserted"),
    ...analysed(intervalsColumn, "intervals"),
    ...analysed(pressureColumn, "pressure"),
    ...analysed(chainsColumn, "copies"),
  ];
  const wanted = all.filter((column) => at.columns.includes(column.name) ||
    at.stacked && column.name === "after" && at.columns.includes("before"));
  return wanted.length > 0 ? wanted : all;
}

/** What lies under all the columns of a line.
 * @param {Scene} at @param {Span} span */
function stripesOf(at, span) {
  const faultOf = faultFinder(at);
  return el("div", "stripes", ...eachLine(span, (index) => {
    const line = at.lines[index];
    const fault = faultOf(line);
    const looks = [
      "stripe",
      "lf".includes(line.kind) && "label",
      isLookedAt(at, line) && "looked-at",
      hits.has(line.index) && !line.folded && "hit",
      line.index === at.picked && "selected",
      fault && `fault-${fault.severity}`,
    ];
    return el("div", looks.filter(Boolean).join(" "));
  }));
}

/** Keeps the boxes of the columns, and so how far each was scrolled sideways.
 * @param {HTMLElement} listing @param {Scene} at @param {Span} span */
function drawListing(listing, at, span) {
  const columns = columnsOf(at, span);
  const names = columns.map((column) => column.name).join();
  if (listing.dataset.columns !== names)
    replace(listing, el("div", ""), ...columns.map((it) => el("div", `column column-${it.name}`)));
  listing.dataset.columns = names;
  listing.style.setProperty("--row", `${rowHeight}px`);
  listing.classList.toggle("wraps", rowHeight === tallRow);
  listing.children[0].replaceWith(stripesOf(at, span));
  columns.forEach(({name, title, legend, body}, index) => {
    const width = at.widths[name];
    const box = /** @type {HTMLElement} */ (listing.children[index + 1]);
    const scrolled = box.scrollLeft;
    box.style.width = width ? `${width}px` : "";
    box.classList.toggle("folded", width === idleWidth || state.folded.has(name));
    const heading = fill(el("h2", "", title), {title: "Fold or unfold", "data-column": name}, []);
    replace(box, el("div", "head", heading, el("div", "legend", legend)), body);
    box.scrollLeft = scrolled;
  });
  // A tall row holds two lines of text, or three of small text.
  [...listing.querySelectorAll(".wraps .code .words")]
    .filter((it) => it.scrollHeight > it.clientHeight + 2)
    .forEach((it) => it.classList.add("crowded"));
}

/** @returns {Span} */
function spanInSight() {
  const scroller = byId("scroller");
  const count = scene.lines.length;
  const first = Math.min(count, Math.max(0, Math.round(scroller.scrollTop / rowHeight)));
  const room = Math.max(1, Math.ceil((scroller.clientHeight - headHeight) / rowHeight));
  return {first, end: Math.min(count, first + room)};
}

/** The first line that is drawn. */
let drawnFrom = 0;

/** Keeps the top line at the top, whatever folds open.
 * @param {boolean} isNewScene */
function layOutScreen(isNewScene = false) {
  const top = isNewScene ? undefined : scene.lines[drawnFrom];
  layOut(scene, byId("scroller").offsetWidth - 14, byId("scroller").offsetHeight - headHeight);
  byId("extent").style.height = `${headHeight + (scene.lines.length + 1) * rowHeight}px`;
  if (top && scene.lines[drawnFrom]?.index !== top.index)
    byId("scroller").scrollTop = shownAt(scene, top.index) * rowHeight;
}

/** @param {number} reveal a position in `lines` to bring into sight, or -1 */
function drawScreenListing(reveal = -1) {
  const scroller = byId("scroller");
  byId("listing").style.height = `${scroller.clientHeight}px`;
  const {first, end} = spanInSight();
  const margin = end < scene.lines.length ? 2 : 0;
  const room = (scroller.clientHeight - headHeight) / rowHeight;
  if (reveal >= 0 && (reveal < first || reveal >= Math.min(end - margin, first + room - 1)))
    scroller.scrollTop = Math.round(reveal - room / 2) * rowHeight;
  const span = spanInSight();
  drawnFrom = span.first;
  drawListing(byId("listing"), scene, span);
}

/** @param {MouseEvent} event */
function lineUnder(event) {
  const y = event.clientY - byId("listing").getBoundingClientRect().top - headHeight;
  const line = drawnFrom + Math.floor(y / rowHeight);
  return y >= 0 ? scene.lines[line] : undefined;
}
