// Live intervals: a lane each where they fit, and else a map of the register files, beside the
// lanes of what is selected. The earlier range is an outline.
"use strict";

/** Pairs of ends in half lines, of the segments that reach into the span.
 * @param {Scene} at @param {number} side @param {number[]} ends @param {Span} span */
function segmentsIn(at, side, ends, {first, end}) {
  const lineOf = at.lineOf[side];
  const pairs = [];
  for (let i = 0; i < ends.length; i += 2) {
    const [top, bottom] = [lineOf[ends[i] >> 1], lineOf[(ends[i + 1] - 1) >> 1] ?? at.lines.length];
    const isFolded = top === bottom && at.lines[top].folded > 0;
    if (top < end && bottom >= first && !isFolded)
      pairs.push([2 * top + ends[i] % 2, 2 * bottom + 2 - ends[i + 1] % 2]);
  }
  return pairs;
}

/** @param {number[][]} pairs @param {number} x @param {number} width @param {string} look */
function barsOf(pairs, x, width, look) {
  return pairs.map(([from, to]) => svg("rect", {
    class: look, x, width, y: from * rowHeight / 2,
    height: Math.max(to - from, 0.5) * rowHeight / 2,
  }));
}

/** Where those of the rows that are in sight have their middles.
 * @param {Scene} at @param {number} side @param {number[]} rows @param {Span} span */
function heightsOf(at, side, rows, {first, end}) {
  return rows.map((row) => at.lineOf[side][row])
    .filter((line) => line >= first && line < end && !at.lines[line].folded).map(middleOf);
}

/** The sides of a lane that are drawn, the ghost first.
 * @param {Scene} at @param {Lane} lane */
function partsOf(at, lane) {
  return [...(drawsBoth(at) && lane.changed ? [0] : []), mainSide(at)].flatMap((side) => {
    const interval = lane.intervals[side];
    return interval ? [{side, interval, isGhost: side !== mainSide(at)}] : [];
  });
}

/** @param {Scene} at @param {Lane} lane */
function namedIn(at, lane) {
  const side = at.other && drawsBoth(at) ? at.own : mainSide(at);
  return /** @type {Interval} */ (lane.intervals[side] || lane.intervals[1 - side]);
}

/** @param {Scene} at @param {Lane} lane */
function isChosen(at, {intervals}) {
  return intervals.some(
    (it, side) => it && (!at.other || side === at.own) && regsOverlap(it.reg, at.reg));
}

/** @param {Scene} at @param {Lane} lane @param {Child[]} shapes */
function laneGroup(at, lane, shapes) {
  const {reg, assigned, source, parts} = namedIn(at, lane);
  const side = lane.intervals.findIndex((it) => it === namedIn(at, lane));
  const look = isChosen(at, lane) ? " strong chosen" : lane.changed ? " strong" : "";
  return svg("g", {"class": regBank(reg) + look, "data-reg": reg, "data-side": side},
    svg("title", {}, `${regName(reg)}${assigned < 0 ? "" : ` in ${regName(assigned)}`}: ${source}` +
      parts.map((it) => `, ${it.name}`).join("")), ...shapes);
}

/** @param {Scene} at @param {Span} span @param {Lane} lane @param {number} left
 * @param {number} width */
function laneShapes(at, span, lane, left, width) {
  const drawn = partsOf(at, lane);
  const shapes = drawn.flatMap(({side, interval, isGhost}) => {
    const x = left + width / 2 + (drawn.length < 2 ? 0 : isGhost ? -6 : 5);
    const parts = !isGhost && interval.parts.length <= 4 ? interval.parts : [];
    const strip = 10 / Math.max(parts.length, 1);
    const bars = (/** @type {number[]} */ ends, /** @type {number} */ from, wide = 6) =>
      barsOf(segmentsIn(at, side, ends, span), from, wide, "bar");
    return svg("g", {class: isGhost ? "ghost" : ""},
      ...(parts.length > 0 ? [] : bars(interval.segments, x - 3)),
      ...parts.flatMap((part, i) => bars(part.segments, x - 5 + i * strip, strip - 1)),
      ...heightsOf(at, side, interval.uses, span).map(
        (y) => svg("rect", {class: "use", x: x - 6, y: y - 1, width: 12, height: 2})),
      ...heightsOf(at, side, interval.defs, span).map((cy) => svg("circle", {cx: x, cy, r: 4.5})));
  });
  return laneGroup(at, lane,
    [...barsOf([[2 * span.first, 2 * span.end]], left, width, "ground"), ...shapes]);
}

/** @param {Scene} at @param {Span} span @param {Lane[]} lanes @param {MapFile[]} files
 * @param {number} left @param {number} right */
function registerMap(at, span, lanes, files, left, right) {
  const sizes = files.map((file) => file[3][mainSide(at)]);
  const count = sizes.filter(Boolean).length;
  const total = sizes.reduce((sum, size) => sum + size, 0);
  const base = Math.min(30, (right - left) / count / 2);
  const extents = sizes.map((size) => {
    const width = size && base + (right - left - count * base) * size / total;
    left += width;
    return {left: left - width, width, perDword: Math.min((width - 4) / size, 12)};
  });
  const shapes = lanes.map((lane) => {
    const [file, first, dwords] = lane.intervals[mainSide(at)]?.place || lane.gonePlace || [-1];
    if (file < 0) return null;
    const {left: start, perDword} = extents[file];
    const width = Math.max(perDword * dwords - 0.7, isChosen(at, lane) ? 2 : 0.7);
    return laneGroup(at, lane, partsOf(at, lane).flatMap(({side, interval, isGhost}) => barsOf(
      segmentsIn(at, side, interval.segments, span), start + perDword * first, width,
      isGhost ? "trace" : "bar")));
  });
  const heads = files.flatMap(([name, bank, placed], file) => {
    const {width} = extents[file];
    const fits = (/** @type {string} */ text) => 6.7 * text.length < width;
    const last = `0–${sizes[file] - 1}`;
    const brief = fits(name) ? name : name.slice(0, name[0] === "%" || bank === "stack" ? 2 : 1);
    const head = headOf(`${bank} file`, width, brief, placed && fits(last) ? last : "");
    return width > 0 ? [titled(name, head)] : [];
  });
  return {shapes, heads};
}

/** @param {Scene} at @param {Span} span @param {Contrast} contrast @returns {Column} */
function intervalsColumn(at, span, contrast) {
  const room = at.widths.intervals - 6;
  const live = contrast.lanes.filter((lane) => partsOf(at, lane).some(
    ({side, interval}) => segmentsIn(at, side, interval.segments, span).length > 0));
  const about = at.lines.slice(span.first, span.end).filter(
    (line) => line.index === at.picked || isLookedAt(at, line));
  const isAbout = (/** @type {Lane} */ lane) => partsOf(at, lane).some(({side, interval}) =>
    about.some(({rows}) => [...interval.defs, ...interval.uses].includes(rows[side] ?? -1)));
  const focus = [...new Set([
    ...contrast.lanes.filter((lane) => isChosen(at, lane) && partsOf(at, lane).length > 0),
    ...live.filter(isAbout)])];
  const namesOf = (/** @type {Lane} */ lane) => {
    const {reg, assigned} = namedIn(at, lane);
    return [reg, assigned].map((it) => (it < 0 ? "" : regName(it).replace(/[[\]]/g, "")));
  };
  const widthOf = (/** @type {Lane} */ lane) =>
    Math.max(26, ...namesOf(lane).map((name) => 6.7 * name.length + 5));
  const total = (/** @type {Lane[]} */ lanes) => lanes.reduce((sum, it) => sum + widthOf(it), 0);
  const filters = !state.allIntervals && total(live) > room && live.some((lane) => lane.changed);
  let shown = contrast.lanes.filter(
    (lane) => focus.includes(lane) || (lane.changed || !filters) && live.includes(lane));
  const mapped = total(shown) > room;
  const laneRoom = mapped ? Math.max(46, room / 4) : room;
  if (mapped) shown = focus.filter((_, i) => i === 0 || total(focus.slice(0, i + 1)) <= laneRoom);
  const names = el("div", "names");
  const shapes = shown.map((lane, i) => {
    const {reg, source} = namedIn(at, lane);
    const look = lane.intervals[mainSide(at)] ? regBank(reg) : "dim";
    const [name, place] = namesOf(lane);
    const head = headOf(look + (isChosen(at, lane) ? " chosen" : ""), widthOf(lane), name, place);
    const side = lane.intervals.indexOf(namedIn(at, lane));
    names.append(fill(head, {"title": source, "data-reg": reg, "data-side": side}, []));
    return laneShapes(at, span, lane, 4 + total(shown.slice(0, i)), widthOf(lane));
  });
  const left = Math.max(laneRoom, total(shown));
  const map = mapped && registerMap(at, span, live, contrast.files, 4 + left, room + 4);
  if (map) names.append(headOf("", left - total(shown), "", ""), ...map.heads);
  const title = map ? "Register map" :
    shown.length < live.length ? `Intervals, ${shown.length} of ${live.length}` : "Live intervals";
  return {name: "intervals", title, legend: names,
    body: canvasFor(room + 5, span, [...shapes, ...(map ? map.shapes : [])])};
}
