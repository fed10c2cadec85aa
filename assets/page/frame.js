// Unpacks the page's data. All analysis was done when the page was written.
"use strict";

/** @type {Page} */
let page;

async function unpackPage() {
  const packed = atob((byId("data").textContent || "").trim());
  const bytes = Uint8Array.from(packed, (letter) => letter.charCodeAt(0));
  const stream = new Response(bytes).body || new ReadableStream();
  const text = await new Response(stream.pipeThrough(new DecompressionStream("deflate"))).text();
  page = JSON.parse(text);
}

/** @param {Differences} differences */
function sums(differences) {
  let total = 0;
  return differences.map((difference) => (total += difference));
}

/** @param {PackedFrame} packed @returns {Line[]} */
function unpackLines(packed) {
  const [ids, before, after] = [packed.ids, packed.before, packed.after].map(sums);
  let [nextId, nextBefore, row] = [0, 0, 0];
  return [...packed.changes].map((change, index) => {
    const kind = packed.kinds[index];
    /** @type {Line} */
    const line = {change, kind, id: null, before: null, after: null, row};
    if ("iba".includes(kind)) line.id = ids[nextId++];
    if (!"-<".includes(change)) line.after = after[row++];
    if (!"+>".includes(change)) line.before = change === "=" ? line.after : before[nextBefore++];
    return line;
  });
}

/** @param {NonNullable<PackedFrame["analyses"]>["intervals"]} packed @returns {Interval[]} */
function unpackIntervals(packed) {
  const touched = new Set(sums(packed.touched));
  const sources = ["captured", "recomputed", "inferred"];
  return sums(packed.registers).map((reg, index) => ({
    reg,
    assigned: packed.assigned[index],
    source: sources.find((name) => name[0] === packed.sources[index]) || "",
    segments: sums(packed.segments[index]),
    defs: sums(packed.defs[index]),
    uses: sums(packed.uses[index]),
    parts: packed.parts[index].map(([name, ends]) => ({name, segments: sums(ends)})),
    touched: touched.has(index),
  }));
}

/** @param {NonNullable<PackedFrame["analyses"]>} packed @returns {Analyses} */
function unpackAnalyses({exec, inserted, intervals, pressure, chains}) {
  return {
    regions: exec.regions,
    regionOfRow: sums(exec.rows),
    remarks: new Map(exec.remarks),
    inserted: new Map(
      inserted.map(([line, kind, dwords, depth, by]) => [line, {kind, dwords, depth, by}])),
    intervals: unpackIntervals(intervals),
    pressure: pressure.banks.map((bank) => ({...bank, rows: sums(bank.rows)})),
    pressureNote: (pressure.virtualOnly ? " in virtual registers" : "") +
      (pressure.splitUnknown ? "; how the allocator split AV is unknown" : "") +
      (pressure.uncounted ? `; ${pressure.uncounted} of unknown size are not counted` : ""),
    chains: chains.map((nodes) => {
      const lines = sums(nodes.map((node) => node[0]));
      return nodes.map(([, role, reg, lane, sources, crossing], index) => ({
        line: lines[index],
        role: ["def", "move", "use"][role],
        reg,
        lane,
        sources,
        crossing: ["", "crosses banks", "round trip"][crossing],
      }));
    }),
  };
}

/** @type {Map<number, Frame>} */
const unpackedFrames = new Map();

/** @param {number} index */
function frameAt(index) {
  const packed = page.frames[index];
  const frame = unpackedFrames.get(index) || {
    lines: unpackLines(packed),
    analyses: packed.analyses ? unpackAnalyses(packed.analyses) : null,
    halfDone: packed.halfDone || "",
  };
  unpackedFrames.set(index, frame);
  return frame;
}

/** @param {Line} line */
function isChanged(line) {
  return !"=#".includes(line.change);
}

/** @param {number | null} text @param {boolean} exact */
function plainText(text, exact) {
  if (text === null) return "";
  return page.texts[text][exact ? 1 : 0].map((token) => page.tokens[token][0]).join("");
}

/** @param {number} reg */
function regName(reg) {
  return page.registers[reg][0];
}

/** @param {number} reg */
function regBank(reg) {
  return page.registers[reg][1];
}

/** @param {number} reg @param {number | null} other */
function regsOverlap(reg, other) {
  if (other === null || reg < 0) return false;
  const [a, b] = [page.registers[reg], page.registers[other]];
  return a[2] === b[2] && a[3] < b[4] && b[3] < a[4];
}
