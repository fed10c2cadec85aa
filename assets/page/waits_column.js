// Why each wait is there: a track for each counter, with arcs from a load to its wait and its use.
"use strict";

const trackWidth = 32;

/** @param {Waits} waits @param {number} track */
function trackLook({counters}, track) {
  const name = counters[track]?.name;
  if (!name) return "agpr";
  return {vmcnt: "vgpr", loadcnt: "vgpr", lgkmcnt: "sgpr", dscnt: "sgpr", kmcnt: "stack"}[name] ||
    "exec";
}

/** @param {number} x @param {number} from @param {number} to both in pixels */
function arcShape(x, from, to) {
  const bow = x - Math.min(6 + Math.abs(to - from) / 24, 15);
  return svg("path", {d: `M${x} ${from}C${bow} ${from} ${bow} ${to} ${x} ${to}`});
}

/** @param {Scene} at @param {Span} span @param {Waits} waits @param {Wait} wait */
function waitArcs(at, {first, end}, waits, wait) {
  const lineOf = at.lineOf[mainSide(at)];
  return wait.arcs.map(([from, use, track, isReason]) => {
    const lines = [from, wait.row, use].filter((row) => row >= 0).map((row) => lineOf[row]);
    const isFolded = lines[0] === lines[1];
    if (isFolded || Math.max(...lines) < first || Math.min(...lines) >= end) return null;
    const isChosen = lines.some((line) => at.lines[line].index === at.picked);
    const [top, middle, bottom] = lines.map(middleOf);
    const x = 15 + track * trackWidth;
    const goesOn = use >= 0 && (isChosen || isReason);
    const strength = isChosen ? "chosen" : isReason ? "reason" : "";
    return svg("g", {class: `arc ${trackLook(waits, track)} ${strength}`},
      arcShape(x, top, middle), svg("circle", {cx: x, cy: top, r: 3}),
      svg("rect", {x: x - 4, y: middle - 1, width: 9, height: 3}),
      goesOn && arcShape(x, middle, bottom),
      goesOn && svg("polygon", {points: `${x - 2},${bottom - 4} ${x + 4},${bottom} ${x - 2},${
        bottom + 4}`}));
  });
}

/** @param {Scene} at @param {Span} span @param {Contrast} contrast @returns {Column} */
function waitsColumn(at, span, {views}) {
  const side = mainSide(at);
  const {waits} = views[side];
  const byRow = new Map(waits.list.map((wait) => [wait.row, wait]));
  const left = 26 + trackWidth * waits.counters.length;
  const letters = Math.floor((at.widths.waits - left - 4) / 6.7);
  const words = eachLine(span, (index) => {
    const row = at.lines[index].rows[side];
    if (row === null || at.lines[index].kind === "l") return null;
    const y = middleOf(index);
    const counts = waits.counters.map(({rows}, track) => {
      const isNew = rows[row] !== rows[row - 1];
      return (isNew || rows[row] > 0) && svg("text",
        {class: isNew ? "figure" : "dim", x: 22 + track * trackWidth, y}, String(rows[row]));
    });
    const wait = byRow.get(row);
    return svg("g", {}, ...counts, wait !== undefined && svg("text",
      {class: wait.isStrong ? "strong-wait" : "figure", x: left, y},
      wait.label.length > letters ? `${wait.label.slice(0, letters - 1)}…` : wait.label,
      svg("title", {}, wait.story)));
  });
  const names = waits.counters.map(({name}, track) => headOf(trackLook(waits, track), trackWidth,
    name.replace("cnt", "").slice(0, 4), ""));
  return {name: "waits", title: "Waits", legend: el("div", "names", ...names),
    body: canvasFor(at.widths.waits - 1, span,
      [...waits.list.flatMap((wait) => waitArcs(at, span, waits, wait)), ...words])};
}
