// Pressure and copy chains, and what all the columns that are pictures share.
"use strict";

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

/** Two lines above a part of a picture.
 * @param {string} look @param {number} width @param {string} name @param {string} below */
function headOf(look, width, name, below) {
  const head = el("span", look, name, el("span", "dim", below));
  head.style.width = `${width}px`;
  return head;
}

/** Each bank of the side that is drawn, with the same of the earlier side where that is compared.
 * @param {Scene} at @param {Contrast} contrast */
function gaugesOf(at, {views, samePressureScope}) {
  const earlier = drawsBoth(at) && samePressureScope ? views[0].pressure : null;
  const own = views[mainSide(at)].pressure;
  const gone = (earlier || []).filter(
    ({name}) => name !== "AV" && !own.some((it) => it.name === name));
  return [...own, ...gone.map((it) => ({...it, peak: 0, rows: []}))].map((gauge) => ({
    ...gauge,
    caption: gauge.limit === null ? `${gauge.peak}` : `${gauge.peak}/${gauge.limit}`,
    earlier: earlier && (earlier.find(({name}) => name === gauge.name)?.rows || []),
  }));
}

/** @param {Scene} at @param {Contrast} contrast */
function gaugeWidth(at, contrast) {
  return Math.max(42, ...gaugesOf(at, contrast).map(({caption}) => 6.7 * caption.length + 8));
}

/** @param {Scene} at @param {Span} span @param {Contrast} contrast @returns {Column} */
function pressureColumn(at, span, contrast) {
  const side = mainSide(at);
  const gauges = gaugesOf(at, contrast);
  const room = gaugeWidth(at, contrast);
  const names = el("div", "names");
  const shapes = gauges.map(({bank, name, peak, limit, rows, caption, earlier}, position) => {
    const left = 6 + position * room;
    // A limit far above the peak would leave the bars too short to read.
    const top = limit !== null && limit <= 2 * peak ? Math.max(limit, peak) : Math.max(peak, 1);
    const xOf = (/** @type {number} */ count) => (room - 6) * count / top;
    const what = name === "AV" ? "of VGPR, AGPR and AV together, and their joint limit" :
      "and the limit where known";
    names.append(titled(`Live dwords${contrast.views[side].pressureNote}: the peak ${what}`,
      headOf(bank, room, name === "AV" ? "+AV" : name, caption)));
    // AV dwords stand on those of the two banks that they may join.
    const below = gauges.filter((other) => name === "AV" && /^[VA]GPR/.test(other.name));
    const bars = eachLine(span, (index) => {
      const row = at.lines[index].rows[side];
      if (row === null || at.lines[index].kind === "l") return null;
      const count = rows[row] || 0;
      const twin = contrast.twins[1][row];
      const change = earlier && twin >= 0 ? count - (earlier[twin] || 0) : 0;
      const base = below.reduce((sum, other) => sum + (other.rows[row] || 0), 0);
      const y = middleOf(index);
      return svg("g", {},
        count > 0 && svg("rect", {class: "bar", x: left + xOf(base), y: y - 8, width: xOf(count),
          rx: 2, height: 16}),
        count > 0 && svg("text", {class: "figure", x: left + 2, y}, String(count)),
        change !== 0 && svg("text", {class: change > 0 ? "more" : "less", x: left + room - 4, y},
          `${change > 0 ? "+" : "−"}${Math.abs(change)}`));
    });
    const rule = limit !== null && limit <= top && svg("rect", {
      class: "limit", x: left + xOf(limit), width: 1, y: 0, height: span.end * rowHeight});
    return svg("g", {class: bank}, rule, ...bars);
  });
  return {name: "pressure", title: "Pressure", legend: names,
    body: canvasFor(at.widths.pressure - 1, span, shapes)};
}

/** Those of the selection; else the costliest in sight, those that the pass changed first. A ghost
 * has only those of the selection, where there is one.
 * @param {Scene} at @param {Span} span @param {number} side @param {ChainNode[][]} chains */
function chooseChains(at, {first, end}, side, chains) {
  const reg = regOn(at, side);
  const lineOf = (/** @type {ChainNode} */ node) => at.lineOf[side][node.row];
  const isShown = (/** @type {ChainNode} */ node) =>
    lineOf(node) >= first && lineOf(node) < end && !at.lines[lineOf(node)].folded;
  /** @param {ChainNode[][]} all @param {(node: ChainNode) => boolean} has */
  const among = (all, has) => all.filter((chain) => chain.some(has));
  const inSight = among(chains, isShown);
  const through = among(chains, (node) => at.lines[lineOf(node)].index === at.picked);
  const holds = (/** @type {ChainNode} */ node) => isShown(node) && regsOverlap(node.reg, reg);
  const edited = among(inSight, (it) => it.role === "move" && isChanged(at.lines[lineOf(it)]));
  const others = side === mainSide(at) ? [edited, inSight] : at.picked < 0 ? [edited] : [];
  const shown = [among(through, holds), among(inSight, holds), through, ...others]
    .find((it) => it.length > 0) || [];
  return {shown: shown.slice(0, mostChains), inSight: Math.max(inSight.length, shown.length)};
}

/** @param {number[]} from @param {number[]} to @param {string} look */
function linkShape([fromX, fromY], [x, y], look) {
  // A link that goes back up, around a loop, bows out to clear those that come down.
  const bend = fromY > y ? 10 : 0;
  const middle = (fromY + y) / 2;
  return svg("path", {class: look,
    d: `M${fromX} ${fromY}C${fromX - bend} ${middle} ${x - bend} ${middle} ${x} ${y}`});
}

/** @param {Scene} at @param {Span} span @param {Contrast} contrast @returns {Column} */
function chainsColumn(at, span, {views, ownLinks}) {
  const main = mainSide(at);
  const chosen = [...(drawsBoth(at) ? [0] : []), main].map(
    (side) => ({side, ...chooseChains(at, span, side, views[side].chains)}));
  const banks = ["sgpr", "vgpr", "stack", "agpr", "exec", "dim"].filter((bank) => chosen.some(
    ({shown}) => shown.some((chain) => chain.some((node) => regBank(node.reg) === bank))));
  const lane = banks.length > 2 ? 12 : 18;
  const labelled = new Set();
  const shapes = chosen.flatMap(({side, shown}) => shown.flatMap((chain, position) => {
    const pointOf = (/** @type {ChainNode} */ node) => [
      (side === main ? 14 : 9) + lane * banks.indexOf(regBank(node.reg)) + 4 * position,
      middleOf(at.lineOf[side][node.row])];
    const selected = regOn(at, side);
    return chain.flatMap((node) => {
      const [x, y] = pointOf(node);
      const links = node.sources.map((source) => {
        const isOwn = drawsBoth(at) && ownLinks[side].has(`${chain[source].row} ${node.row}`);
        return (isOwn || side === main) && linkShape(pointOf(chain[source]), [x, y],
          isOwn ? ["went", "came"][side] : regBank(chain[source].reg));
      });
      if (side !== main || at.lines[at.lineOf[side][node.row]].folded) return links;
      const name = regName(node.reg) + (node.lane < 0 ? "" : ` lane ${node.lane}`);
      const isSelected = regsOverlap(node.reg, selected);
      const isFirst = labelled.size < labelled.add(node.row).size;
      return [...links, svg("g", {"class": regBank(node.reg) + (isSelected ? " chosen" : ""),
        "data-reg": node.reg, "data-side": side},
      svg("title", {}, `${node.role} ${name} ${node.crossing}`),
      isSelected && svg("circle", {class: "ring", cx: x, cy: y, r: 8}),
      node.crossing ? svg("path", {class: "crossing", d: `M${x} ${y - 6}l6 6-6 6-6-6z`}) :
        svg("circle", {class: node.role, cx: x, cy: y, r: 4}),
      isFirst && svg("text", {x: lane * (banks.length - 1) + 4 * shown.length + 20, y},
        node.role === "use" ? "use" : name))];
    });
  }));
  const {shown, inSight} = chosen[chosen.length - 1];
  const any = views.some((it) => it.chains.length > 0);
  return {
    name: "copies",
    title: shown.length < inSight ? `Chains ${shown.length}/${inSight}` :
      any ? "Chains" : "No copy chain",
    legend: el("span", "", ...banks.map((bank) => el("span", bank,
      `${bank === "stack" ? bank : bank.toUpperCase().slice(0, banks.length > 2 ? 1 : 4)} `))),
    body: canvasFor(at.widths.copies - 1, span, shapes),
  };
}
