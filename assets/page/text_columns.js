// The columns of the listing that are made of text: before, EXEC, after and inserted copies.
"use strict";

/** @template T @param {Span} span @param {(index: number) => T} draw */
function eachLine({first, end}, draw) {
  return Array.from({length: end - first}, (_, offset) => draw(first + offset));
}

/** @param {number} text @param {boolean} exact @param {number | null} chosen a register */
function tokensOf(text, exact, chosen) {
  const mark = matchMarker(plainText(text, exact));
  return page.texts[text][exact ? 1 : 0].map((token) => {
    const [words, style, reg] = page.tokens[token];
    if (reg < 0) return el("span", style, ...mark(words));
    const look = `${regBank(reg)} ${style}${regsOverlap(reg, chosen) ? " chosen" : ""}`;
    return fill(el("span", look, ...mark(words)), {"data-reg": reg}, []);
  });
}

/** Lets the opcode and the other operands give way, so that an edited or chosen one is not cut.
 * @param {HTMLElement[]} tokens */
function tightened(tokens) {
  const opcode = tokens.findIndex((it) => it.matches(".op"));
  const kept = tokens.slice(0, opcode + 1);
  const essential = tokens.some((it) => it.matches(".edited")) ? ".edited" : ".chosen";
  for (const token of tokens.slice(opcode + 1)) {
    const last = kept[kept.length - 1];
    if (token.matches(essential) || token.textContent === " " && !last?.matches(".gap"))
      kept.push(token);
    else if (last?.matches(".gap")) last.append(token);
    else kept.push(el("span", "gap", token));
  }
  return kept;
}

/** @type {Record<string, [string, string]>} */
const changeLooks = {
  "+": ["inserted", "+"],
  "-": ["removed", "−"],
  "~": ["changed", "~"],
  "r": ["renamed", "≈"],
  "<": ["moved", "↷"],
  ">": ["moved", "↪"],
};

/** @param {Scene} at @param {Line} line @param {number} side @param {number | null} chosen */
function codeCell(at, line, side, chosen) {
  const text = line.texts[side];
  if (line.folded > 0)
    return el("div", "cell fold dim", `▸ ${line.folded} lines unchanged or renamed`);
  if (text === null) return el("div", "cell");
  const [look, mark] = changeLooks[at.stacked && line.change === "~" ? "-+"[side] : line.change] ||
    ["", ""];
  const tokens = tokensOf(text, state.exact, chosen);
  const tight = !state.exact && rowHeight !== tallRow &&
    (line.change === "~" || line.index === at.picked) &&
    tokens.some((it) => it.matches(".edited, .chosen"));
  const words = el("span", `words kind-${line.kind}${tight ? " tight" : ""}`,
    ...(tight ? tightened(tokens) : tokens));
  return fill(el("div", `cell ${look}`, el("b", "mark", mark), words),
    {"title": plainText(text, true), "data-side": side}, []);
}

/** @param {Scene} at @param {Span} span @param {number} side @returns {Column} */
function codeColumn(at, span, side) {
  const chosen = [regOn(at, 0), regOn(at, 1)];
  const cells = eachLine(span, (index) => {
    const line = at.lines[index];
    const shown = at.stacked && line.texts[1] === null ? 0 : side;
    return codeCell(at, line, shown, chosen[shown]);
  });
  const contrast = at.frame.contrast;
  const names = [sideName(at, 0), sideName(at, 1)];
  const title = !hasBefore(at) ? (at.pass.kind === "machine" ? "after" : at.pass.kind) :
    at.stacked ? `− ${names[0]}  + ${names[1]}` : names[side];
  const step = momentOf(at, side).step;
  const legend = [(side === 1 || at.other) && step && `step ${step.number}`,
    side === 1 && (contrast?.summary || (at.other && "the same, numbering aside")),
    contrast?.views[side].halfDone].filter(Boolean).join(" · ");
  return {name: ["before", "after"][side], title, legend, body: el("div", "code", ...cells)};
}

/** Outermost first.
 * @param {Views} views @param {number} row */
function regionsAt({regions, regionOfRow}, row) {
  /** @type {Region[]} */
  const chain = [];
  /** @type {number | null | undefined} */
  let index = regionOfRow[Math.min(row, regionOfRow.length - 1)];
  for (; typeof index === "number"; index = regions[index].parent) chain.unshift(regions[index]);
  return chain;
}

/** The mask that a line's instruction has on the earlier side, if that is another.
 * @param {Contrast} contrast @param {Line} line */
function earlierMask({views, twins, maskChanges}, {rows: [, row]}) {
  return row !== null && maskChanges.has(row) ? regionsAt(views[0], twins[1][row]).pop()?.mask : "";
}

/** @param {Scene} at @param {Span} span @param {Contrast} contrast @returns {Column} */
function execColumn(at, span, contrast) {
  const side = mainSide(at);
  const views = contrast.views[side];
  /** @type {Region | undefined} */
  let named;
  const cells = eachLine(span, (index) => {
    const line = at.lines[index];
    const row = line.rows[side];
    const chain = regionsAt(views, line.near[side]);
    const region = chain[chain.length - 1];
    if (!region) return el("div", "cell");
    const earlier = drawsBoth(at) && earlierMask(contrast, line);
    const remark = earlier ? `≠ ${sideName(at, 0)}: ${earlier}` : views.remarks.get(row ?? -1);
    const names = region !== named && row !== null && !remark && line.kind !== "l";
    if (names) named = region;
    const bands = chain.map((it) => el("i", `band band-${it.kind}`));
    const look = names ? "mask exec" : earlier ? "mask" : "mask dim";
    const cell = el("div", earlier ? "cell changed" : "cell", ...bands,
      el("span", look, names ? region.mask : remark || ""));
    return titled(`${region.kind}: ${region.mask}${remark ? `\n${remark}` : ""}`, cell);
  });
  return {name: "exec", title: "EXEC", legend: at.other || side === 0 ? sideName(at, side) : "",
    body: el("div", "small code", ...cells)};
}

/** @param {Contrast} contrast @param {Line} line */
function copyAt({inserted}, {rows}) {
  return inserted[1].get(rows[1] ?? -1) || inserted[0].get(rows[0] ?? -1);
}

/** @param {Scene} at @param {Span} span @param {Contrast} contrast @returns {Column} */
function insertedColumn(at, span, contrast) {
  const cells = eachLine(span, (index) => {
    const copy = copyAt(contrast, at.lines[index]);
    if (!copy) return el("div", "cell");
    const words = `${copy.kind} · ${counted(copy.dwords, "dword")}`;
    return titled(`${words}, loop depth ${copy.depth}${copy.by && `, by ${copy.by}`}`,
      el("div", "cell inserted",
        el("span", "words", at.widths.inserted > 120 ? words : copy.kind)));
  });
  const any = contrast.inserted.some((it) => it.size > 0);
  return {name: "inserted", title: any ? "Inserted" : "No inserted copy", legend: "copies",
    body: el("div", "small", ...cells)};
}
