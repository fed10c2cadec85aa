// The columns of the listing that are made of text: before, EXEC, after and inserted copies.
"use strict";

const rowHeight = 24;

/** @param {Span} span @param {(index: number) => Child} draw */
function eachLine({first, end}, draw) {
  return Array.from({length: end - first}, (_, offset) => draw(first + offset));
}

/** @param {Scene} at @param {number} text @param {boolean} exact */
function tokensOf(at, text, exact) {
  return page.texts[text][exact ? 1 : 0].map((token) => {
    const [words, style, reg] = page.tokens[token];
    if (reg < 0) return style ? el("span", style, words) : words;
    const chosen = regsOverlap(reg, at.reg) ? " chosen" : "";
    return fill(el("span", `${regBank(reg)} ${style}${chosen}`, words), {"data-reg": reg}, []);
  });
}

/** @type {Record<string, [string, string]>} */
const changeLooks = {
  "+": ["inserted", "+"],
  "-": ["removed", "−"],
  "~": ["changed", "~"],
  "<": ["moved", "↷"],
  ">": ["moved", "↪"],
};

/** @param {Scene} at */
function hasBefore(at) {
  return at.pass.kind !== "input" && at.pass.kind !== "assembly";
}

/** @param {Scene} at @param {Span} span @param {"before" | "after"} side @returns {Column} */
function codeColumn(at, span, side) {
  const cells = eachLine(span, (index) => {
    const line = at.frame.lines[index];
    const text = line[side];
    if (text === null) return el("div", "cell");
    const [look, mark] = changeLooks[line.change] || ["", ""];
    const words = el("span", `words kind-${line.kind}`, ...tokensOf(at, text, state.exact));
    return titled(plainText(text, true), el("div", `cell ${look}`, el("b", "mark", mark), words));
  });
  const title = hasBefore(at) ? side : at.pass.kind;
  const legend = side === "after" && at.step ?
    [`step ${at.step.number}`, at.frame.halfDone].filter(Boolean).join(". ") : "";
  return {name: side, title, legend, body: el("div", "code", ...cells), width: 0};
}

/** Outermost first.
 * @param {Analyses} analyses @param {Line} line */
function regionsAt({regions, regionOfRow}, line) {
  /** @type {Region[]} */
  const chain = [];
  /** @type {number | null | undefined} */
  let index = regionOfRow[Math.min(line.row, regionOfRow.length - 1)];
  for (; typeof index === "number"; index = regions[index].parent) chain.unshift(regions[index]);
  return chain;
}

/** @param {Scene} at @param {Span} span @param {Analyses} analyses @returns {Column} */
function execColumn(at, span, analyses) {
  const lines = at.frame.lines;
  /** @type {Region | undefined} */
  let named;
  const cells = eachLine(span, (index) => {
    const chain = regionsAt(analyses, lines[index]);
    const region = chain[chain.length - 1];
    if (!region) return el("div", "cell");
    const remark = analyses.remarks.get(index);
    const names = region !== named && lines[index].after !== null && lines[index].kind !== "l";
    if (names) named = region;
    const bands = chain.map((it) => el("i", `band band-${it.kind}`));
    const cell = el("div", "cell", ...bands, el("span", "words",
      names && el("span", "exec", `${region.mask} `), remark ? el("span", "dim", remark) : null));
    return titled(`${region.kind}: ${region.mask}${remark ? `\n${remark}` : ""}`, cell);
  });
  const body = el("div", "small code", ...cells);
  const plain = analyses.regions.length < 2 && analyses.remarks.size === 0;
  return {name: "exec", title: "EXEC", legend: "", body, width: plain ? 68 : 136};
}

/** @param {Scene} _at @param {Span} span @param {Analyses} analyses @returns {Column} */
function insertedColumn(_at, span, analyses) {
  const cells = eachLine(span, (index) => {
    const copy = analyses.inserted.get(index);
    if (!copy) return el("div", "cell");
    const words = `${copy.kind} · ${counted(copy.dwords, "dword")}`;
    return titled(`${words}, loop depth ${copy.depth}${copy.by && `, by ${copy.by}`}`,
      el("div", "cell inserted", el("span", "words", words)));
  });
  const any = analyses.inserted.size > 0;
  return {
    name: "inserted",
    title: any ? "Inserted copies" : "Inserted",
    legend: any ? "" : "no copy",
    body: el("div", "small", ...cells),
    width: any ? 122 : 76,
  };
}
