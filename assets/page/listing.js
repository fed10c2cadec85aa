// The listing: one line is one instruction in every column. Only the lines in sight are drawn.
"use strict";

const headHeight = 56;

/** @param {Scene} at @param {Span} span */
function columnsOf(at, span) {
  const analyses = at.frame.analyses;
  const analysed = (/** @type {typeof execColumn} */ draw) =>
    (analyses ? [draw(at, span, analyses)] : []);
  const all = [
    ...(hasBefore(at) ? [codeColumn(at, span, "before")] : []),
    ...analysed(execColumn),
    codeColumn(at, span, "after"),
    ...[insertedColumn, intervalsColumn, pressureColumn, chainsColumn].flatMap(analysed),
  ];
  const wanted = all.filter((column) => at.columns.includes(column.name));
  return wanted.length > 0 ? wanted : all;
}

/** What lies under all the columns of a line.
 * @param {Scene} at @param {Span} span */
function stripesOf(at, span) {
  const faults = at.step ? [] : findingsIn(at);
  return el("div", "stripes", ...eachLine(span, (index) => {
    const {id, kind} = at.frame.lines[index];
    const fault = faults.find(({instruction}) => instruction && instruction.id === id);
    const looks = [
      "stripe",
      kind === "l" && "label",
      id !== null && at.step && at.step.looksAt.includes(id) && "looked-at",
      index === at.line && "selected",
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
  listing.children[0].replaceWith(stripesOf(at, span));
  columns.forEach(({name, title, legend, body, width}, index) => {
    const box = /** @type {HTMLElement} */ (listing.children[index + 1]);
    const scrolled = box.scrollLeft;
    box.style.width = width > 0 ? `${width}px` : "";
    box.classList.toggle("folded", state.folded.has(name));
    const heading = fill(el("h2", "", title), {title: "Fold or unfold", "data-column": name}, []);
    replace(box, el("div", "head", heading, el("div", "legend", legend)), body);
    box.scrollLeft = scrolled;
  });
}

/** @returns {Span} */
function spanInSight() {
  const scroller = byId("scroller");
  const count = scene.frame.lines.length;
  const first = Math.min(count, Math.max(0, Math.round(scroller.scrollTop / rowHeight)));
  const room = Math.max(1, Math.ceil((scroller.clientHeight - headHeight) / rowHeight));
  return {first, end: Math.min(count, first + room)};
}

/** The first line that is drawn. */
let drawnFrom = 0;

/** @param {number} reveal a line to bring into sight, or -1 */
function drawScreenListing(reveal = -1) {
  const scroller = byId("scroller");
  byId("extent").style.height = `${headHeight + (scene.frame.lines.length + 1) * rowHeight}px`;
  byId("listing").style.height = `${scroller.clientHeight}px`;
  const {first, end} = spanInSight();
  const margin = end < scene.frame.lines.length ? 2 : 0;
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
  return y >= 0 && line < scene.frame.lines.length ? line : -1;
}
