// Unpacks the frames of the page's data. All analysis was done when the page was written.
"use strict";

/** @type {Page} */
let page;

/** @param {Differences} differences */
function sums(differences) {
  let total = 0;
  return differences.map((difference) => (total += difference));
}

/** @template T @param {(index: number) => T} make */
function remembered(make) {
  /** @type {Map<number, T>} */
  const made = new Map();
  return (/** @type {number} */ index) => {
    const value = made.get(index) || make(index);
    made.set(index, value);
    return value;
  };
}

/** @param {number} index */
const stateAt = (index) => /** @type {PackedState} */ (page.pieces[index]);

/** @param {PackedFrame} packed @returns {Line[]} */
function unpackLines(packed) {
  const states = packed.states.map(stateAt);
  const ids = states.map(({kinds, ids: differences}) => {
    const all = sums(differences).values();
    return [...kinds].map((kind) => ("iba".includes(kind) ? all.next().value : null));
  });
  const [before, after] = [sums(packed.before).values(), sums(packed.after).values()];
  const next = [0, 0];
  return [...packed.changes].map((change, index) => {
    const near = [...next];
    const rows = ["+>", "-<"].map((lacks, side) => (lacks.includes(change) ? null : next[side]++));
    const later = rows[1] === null ? null : after.next().value;
    const earlier = rows[0] === null ? null : change === "=" ? later : before.next().value;
    const side = rows[1] === null ? 0 : 1;
    return {index, change, kind: states[side].kinds[near[side]], texts: [earlier, later], rows,
      near, ids: rows.map((row, each) => (row === null ? null : ids[each][row])), folded: 0};
  });
}

/** @param {NonNullable<PackedState["analyses"]>["intervals"]} packed @returns {Interval[]} */
function unpackIntervals(packed) {
  const sources = ["captured", "recomputed", "inferred"];
  return sums(packed.registers).map((reg, index) => ({
    reg,
    assigned: packed.assigned[index],
    place: packed.places.slice(3 * index, 3 * index + 3),
    source: sources.find((name) => name[0] === packed.sources[index]) || "",
    segments: sums(packed.segments[index]),
    defs: sums(packed.defs[index]),
    uses: sums(packed.uses[index]),
    parts: packed.parts[index].map(([name, ends]) => ({name, segments: sums(ends)})),
  }));
}

/** @type {(state: number) => Views} */
const viewsAt = remembered((state) => {
  const {halfDone, exec, intervals, pressure, chains, waits} =
    /** @type {NonNullable<PackedState["analyses"]>} */ (stateAt(state).analyses);
  return {
    halfDone,
    regions: exec.regions,
    regionOfRow: sums(exec.rows),
    remarks: new Map(exec.remarks),
    intervals: unpackIntervals(intervals),
    pressure: pressure.banks.map((bank) => ({...bank, rows: sums(bank.rows)})),
    pressureNote: (pressure.virtualOnly ? " in virtual registers" : "") +
      (pressure.splitUnknown ? "; how the allocator split AV is unknown" : "") +
      (pressure.uncounted ? `; ${pressure.uncounted} of unknown size are not counted` : ""),
    waits: {...waits, counters: waits.counters.map((it) => ({...it, rows: sums(it.rows)}))},
    chains: chains.map((nodes) => {
      const rows = sums(nodes.map((node) => node[0]));
      return nodes.map(([, role, reg, lane, sources, crossing], index) => ({
        row: rows[index],
        role: ["def", "move", "use"][role],
        reg,
        lane,
        sources,
        crossing: ["", "crosses banks", "round trip"][crossing],
      }));
    }),
  };
});

/** @param {PackedFrame} frame @returns {Contrast | null} */
function unpackContrast({states, contrast}) {
  if (!contrast) return null;
  const views = states.map(viewsAt);
  const positions = contrast.lanes.intervals.map(sums);
  /** @type {Lane[]} */
  const lanes = [...contrast.lanes.changed].map((changed, lane) => ({
    intervals: views.map((it, side) => it.intervals[positions[side][lane]]),
    changed: changed === "1",
  }));
  for (const [lane, ...place] of contrast.lanes.gone) lanes[lane].gonePlace = place;
  const twins = [new Array(stateAt(states[0]).kinds.length).fill(-1), sums(contrast.twins)];
  twins[1].forEach((twin, row) => twin >= 0 && (twins[0][twin] = row));
  return {
    ...contrast,
    views,
    unchanged: states[0] === states[1],
    twins,
    lanes,
    files: contrast.lanes.files,
    inserted: contrast.inserted.map((copies) => new Map(
      copies.map(([row, kind, dwords, depth, by]) => [row, {kind, dwords, depth, by}]))),
    maskChanges: new Set(contrast.maskChanges),
    ownLinks: contrast.ownLinks.map(
      ([ends, lengths]) => new Set(sums(ends).map((to, i) => `${to - lengths[i]} ${to}`))),
  };
}

/** @type {(index: number) => Frame} */
const frameAt = remembered((index) => {
  const packed = /** @type {PackedFrame} */ (page.pieces[index]);
  return {lines: unpackLines(packed), contrast: unpackContrast(packed)};
});

/** In more than names and flags.
 * @param {Line} line */
function isChanged(line) {
  return !"=#r".includes(line.change);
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
