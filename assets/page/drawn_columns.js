// The columns of the listing that are pictures: intervals, pressure and copy chains.
"use strict";

const narrowestInterval = 30;
const mostIntervalsInSight = 5;
const mostChains = 4;

/** @param {number} width @param {Span} span @param {Child[]} shapes */
function canvasFor(width, {first, end}, shapes) {
  const height = (end - first) * rowHeight;
  return svg("svg", {width, height, viewBox: `0 ${first * rowHeight} ${width} ${height}`},
    ...shapes);
}

/** @param {number} line */
function middleOf(line) {
  return (line + 0.5) * rowHeight;
}

/** The pairs of ends that reach into the span.
 * @param {number[]} ends @param {Span} span */
function segmentsIn(ends, {first, end}) {
  const pairs = [];
  for (let i = 0; i < ends.length; i += 2)
    if (ends[i] < 2 * end && ends[i + 1] > 2 * first) pairs.push([ends[i], ends[i + 1]]);
  return pairs;
}

/** @param {number[]} ends @param {Span} span @param {number} x @param {number} width
 * @param {string} look */
function barsOf(ends, span, x, width, look) {
  return segmentsIn(ends, span).map(([from, to]) => svg("rect", {
    class: look, x, width, y: from * rowHeight / 2, height: (to - from) * rowHeight / 2,
  }));
}

/** Those that the pass touched and that the selection names; all, where that leaves none.
 * @param {Scene} at @param {Span} span @param {Interval[]} intervals */
function chooseIntervals(at, span, intervals) {
  const live = intervals.filter((it) => segmentsIn(it.segments, span).length > 0);
  const selected = (/** @type {Interval} */ it) =>
    regsOverlap(it.reg, at.reg) || it.defs.includes(at.line) || it.uses.includes(at.line);
  const few = live.length <= mostIntervalsInSight || state.allIntervals;
  const rest = live.filter((it) => !selected(it) && (few || it.touched));
  const shown = few ? live : [...live.filter(selected), ...rest];
  return {shown: shown.length > 0 ? shown : live, live: live.length, selected};
}

/** @param {Interval} interval @param {Span} span @param {number} x @param {boolean} strong */
function intervalShapes(interval, span, x, strong) {
  const within = (/** @type {number} */ line) => line >= span.first && line < span.end;
  const parts = interval.parts.length <= 4 ? interval.parts : [];
  const strip = 12 / Math.max(parts.length, 1);
  const assigned = interval.assigned < 0 ? "" : ` in ${regName(interval.assigned)}`;
  return svg("g", {class: `${regBank(interval.reg)}${strong ? " strong" : ""}`,
    "data-reg": interval.reg},
  svg("title", {}, `${regName(interval.reg)}${assigned}: ${interval.source}` +
      interval.parts.map((it) => `, ${it.name}`).join("")),
  ...(parts.length > 0 ? [] : barsOf(interval.segments, span, x - 4, 8, "bar")),
  ...parts.flatMap((part, i) => barsOf(part.segments, span, x - 6 + i * strip, strip - 1, "bar")),
  ...interval.uses.filter(within).map(
    (line) => svg("rect", {class: "use", x: x - 8, y: middleOf(line) - 1, width: 16, height: 2})),
  ...interval.defs.filter(within).map((line) => svg("circle", {cx: x, cy: middleOf(line), r: 5})));
}

/** @param {Scene} at @param {Span} span @param {Analyses} analyses @returns {Column} */
function intervalsColumn(at, span, analyses) {
  const {shown, live, selected} = chooseIntervals(at, span, analyses.intervals);
  let width = 4;
  const names = el("div", "names");
  const shapes = shown.map((interval) => {
    const name = regName(interval.reg);
    const place = interval.assigned < 0 ? "" : regName(interval.assigned);
    const room = Math.max(narrowestInterval, 6.7 * Math.max(name.length, place.length) + 8);
    const head = el("span", regBank(interval.reg), name, el("span", "dim", place));
    head.style.width = `${room}px`;
    names.append(titled(interval.source, fill(head, {"data-reg": interval.reg}, [])));
    width += room;
    return intervalShapes(interval, span, width - room / 2, interval.touched || selected(interval));
  });
  return {
    name: "intervals",
    title: shown.length < live ? `Intervals, ${shown.length} of ${live}` : "Live intervals",
    legend: names,
    body: canvasFor(width, span, shapes),
    width: state.allIntervals ? 420 : 196,
  };
}

/** @param {Scene} at @param {Span} span @param {Analyses} analyses @returns {Column} */
function pressureColumn(at, span, {pressure, pressureNote}) {
  const captions = pressure.map(
    ({peak, limit}) => (limit === null ? `${peak}` : `${peak}/${limit}`));
  const room = Math.max(42, ...captions.map((caption) => 6.7 * caption.length + 6));
  const names = el("div", "names");
  const shapes = pressure.map(({bank, name, peak, limit, rows}, position) => {
    const left = 6 + position * room;
    // A limit far above the peak would leave the bars too short to read.
    const top = limit !== null && limit <= 2 * peak ? Math.max(limit, peak) : peak;
    const xOf = (/** @type {number} */ count) => (room - 6) * count / top;
    const head = el("span", bank, name === "AV" ? "+AV" : name,
      el("span", "dim", captions[position]));
    head.style.width = `${room}px`;
    const what = name === "AV" ? "of VGPR, AGPR and AV together, and their joint limit" :
      "and the limit where known";
    names.append(titled(`Live dwords${pressureNote}: the peak ${what}`, head));
    // AV dwords stand on those of the two banks that they may join.
    const below = pressure.filter((other) => name === "AV" && /^[VA]GPR/.test(other.name));
    const bars = eachLine(span, (index) => {
      const line = at.frame.lines[index];
      const count = line.after === null || line.kind === "l" ? 0 : rows[line.row];
      const base = below.reduce((sum, other) => sum + other.rows[line.row], 0);
      return count > 0 && svg("g", {},
        svg("rect", {class: "bar", x: left + xOf(base), y: index * rowHeight + 4,
          width: xOf(count), rx: 2, height: rowHeight - 8}),
        svg("text", {class: "figure", x: left + 3, y: middleOf(index)}, String(count)));
    });
    const rule = limit !== null && limit <= top && svg("rect", {
      class: "limit", x: left + xOf(limit), width: 1, y: 0, height: span.end * rowHeight});
    return svg("g", {class: bank}, ...bars, rule);
  });
  const width = Math.max(80, 10 + room * pressure.length);
  return {name: "pressure", title: "Pressure", legend: names, width,
    body: canvasFor(width - 1, span, shapes)};
}

/** Those through the selection; else the costliest in sight, those that the pass changed first.
 * @param {Scene} at @param {Span} span @param {ChainNode[][]} chains */
function chooseChains(at, {first, end}, chains) {
  const inSight = chains.filter((it) => it.some(({line}) => line >= first && line < end));
  const through = chains.filter((it) => it.some(({line}) => line === at.line));
  const edited = inSight.filter(
    (it) => it.some(({line, role}) => role === "move" && isChanged(at.frame.lines[line])));
  const shown = [through, edited, inSight].find((it) => it.length > 0) || [];
  return {shown: shown.slice(0, mostChains), inSight: Math.max(inSight.length, through.length)};
}

/** @param {Scene} at @param {Span} span @param {Analyses} analyses @returns {Column} */
function chainsColumn(at, span, {chains}) {
  const {shown, inSight} = chooseChains(at, span, chains);
  const banks = ["sgpr", "vgpr", "stack", "agpr", "exec", "dim"].filter(
    (bank) => shown.some((chain) => chain.some((node) => regBank(node.reg) === bank)));
  const lane = banks.length > 2 ? 14 : 22;
  const labelled = new Set();
  const shapes = shown.flatMap((chain, position) => {
    const xOf = (/** @type {ChainNode} */ node) =>
      14 + lane * banks.indexOf(regBank(node.reg)) + 6 * position;
    return chain.map((node) => {
      const [x, y] = [xOf(node), middleOf(node.line)];
      const name = regName(node.reg) + (node.lane < 0 ? "" : ` lane ${node.lane}`);
      const edges = node.sources.map((source) => {
        const [fromX, fromY] = [xOf(chain[source]), middleOf(chain[source].line)];
        const bend = fromY > y ? 10 : 0;
        return svg("path", {class: regBank(chain[source].reg) + (bend ? " back" : ""),
          d: `M${fromX} ${fromY}C${fromX - bend} ${(fromY + y) / 2} ${x - bend} ` +
             `${(fromY + y) / 2} ${x} ${y}`});
      });
      const isFirst = labelled.size < labelled.add(node.line).size;
      const dot = node.crossing ?
        svg("path", {class: "crossing", d: `M${x} ${y - 6}l6 6-6 6-6-6z`}) :
        svg("circle", {class: node.role, cx: x, cy: y, r: 4});
      return svg("g", {class: regBank(node.reg)},
        svg("title", {}, `${node.role} ${name} ${node.crossing}`), ...edges, dot,
        isFirst && svg("text", {x: lane * (banks.length - 1) + 6 * shown.length + 17, y},
          node.role === "use" ? "use" : name));
    });
  });
  const legend = el("span", "", ...banks.map(
    (bank) => el("span", bank, `${bank === "stack" ? bank : bank.toUpperCase()} `)));
  const width = chains.length > 0 ? 132 : 66;
  return {
    name: "copies",
    title: shown.length < inSight ? `Chains, ${shown.length} of ${inSight}` :
      chains.length > 0 ? "Copy chains" : "Chains",
    legend: chains.length > 0 ? legend : "none",
    body: canvasFor(width - 1, span, shapes),
    width,
  };
}
