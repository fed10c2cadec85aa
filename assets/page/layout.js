// Which lines of a frame are on show, and how wide the columns are.
"use strict";

/** Of the listing that was drawn last. */
let rowHeight = 24;
const tallRow = 38;
const narrowestText = 250;
/** A column with nothing to show is only its title, upright. */
const idleWidth = 26;

/** @param {Scene} at */
function hasBefore(at) {
  return at.other !== null || (at.pass.kind !== "input" && at.pass.kind !== "assembly" &&
    at.frame.lines.some((line) => line.rows[0] !== null));
}

/** The side that the pictures draw in full.
 * @param {Scene} at */
function mainSide(at) {
  return state.drawn === "before" && hasBefore(at) ? 0 : 1;
}

/** Whether they draw the earlier side too, as a ghost.
 * @param {Scene} at */
function drawsBoth(at) {
  return state.drawn === "both" && hasBefore(at) && at.frame.contrast?.unchanged === false;
}

/** @param {Scene} at @param {number} side */
function momentOf(at, side) {
  return at.other && side !== at.own ? at.other : at;
}

/** @param {Scene} at @param {number} side */
function sideName(at, side) {
  return at.other ? momentOf(at, side).run.name : ["before", "after"][side];
}

/** Ids hold within one run.
 * @param {Scene} at @param {Line} line @param {number} side */
function idOn(at, line, side) {
  return at.other ? line.ids[side] : line.ids[1] ?? line.ids[0];
}

/** @param {Scene} at @param {Line} line */
function isLookedAt(at, line) {
  return [0, 1].some(
    (side) => momentOf(at, side).step?.looksAt.includes(idOn(at, line, side) ?? -1));
}

/** What is said of a pass holds for its result, not for the steps on the way.
 * @param {Scene} at @returns {(line: Line) => Finding | undefined} */
function faultFinder(at) {
  const faults = [0, 1].map((side) => momentOf(at, side))
    .map((it) => (it.step ? [] : findingsIn(it)));
  return (line) => faults.flatMap((all, side) => all.filter(
    ({instruction}) => instruction && instruction.id === idOn(at, line, side)))[0];
}

/** The selected register, by the name that it has on a side.
 * @param {Scene} at @param {number} side */
function regOn(at, side) {
  if (at.reg === null || !at.other || side === at.own || regName(at.reg)[0] !== "%") return at.reg;
  const lane = at.frame.contrast?.lanes.find(
    ({intervals}) => regsOverlap(intervals[at.own]?.reg ?? -1, at.reg));
  return lane?.intervals[side]?.reg ?? null;
}

/** Of the columns that are no code, in pixels.
 * @param {Scene} at @param {number} room @returns {Record<string, number>} */
function widthsOf(at, room) {
  const contrast = at.frame.contrast;
  if (!contrast) return {};
  const extra = Math.max(0, Math.min(room - 1130, 900));
  const masked = contrast.views.some((it) => it.regions.length > 1 || it.remarks.size > 0);
  const {waits} = contrast.views[mainSide(at)];
  const widths = {
    exec: masked ? 116 + extra / 10 : 58,
    inserted: contrast.inserted.some((it) => it.size > 0) ? 76 + extra / 12 : idleWidth,
    waits: waits.list.length > 0 ? 150 + trackWidth * waits.counters.length + extra / 8 : 0,
    intervals: 190 + extra / 3,
    pressure: Math.max(80, 8 + gaugeWidth(at, contrast) * gaugesOf(at, contrast).length),
    copies: contrast.views.some((it) => it.chains.length > 0) ? 100 + extra / 16 : idleWidth,
  };
  return Object.fromEntries(Object.entries(widths).map(([name, width]) => [name,
    width === 0 || at.columns.length > 0 && !at.columns.includes(name) ? 0 :
      state.folded.has(name) ? idleWidth : Math.round(width)]));
}

/** In one column of code, a changed line takes two.
 * @param {Line} line @returns {Line[]} */
function splitLine(line) {
  return [0, 1].map((side) => {
    const only = (/** @type {(number | null)[]} */ all) =>
      all.map((it, each) => (each === side ? it : null));
    return {...line, texts: only(line.texts), rows: only(line.rows)};
  });
}

/** Call after each change to the scene, the settings or the room. A fold that holds what the scene
 * is about opens, and stays open.
 * @param {Scene} at @param {number} room @param {number} height both in pixels */
function layOut(at, room, height) {
  const all = at.frame.lines;
  at.widths = widthsOf(at, room);
  const pictures = Object.values(at.widths).reduce((sum, width) => sum + width, 0);
  at.stacked = hasBefore(at) && room - pictures < 2 * narrowestText;
  const faultOf = faultFinder(at);
  const folds = new Map(state.foldsQuiet ? at.frame.contrast?.folds : []);
  const matters = (/** @type {Line} */ it) =>
    it.index === at.picked || isLookedAt(at, it) || faultOf(it);
  for (const [first, end] of folds)
    if (all.slice(first, end).some(matters)) at.opened.add(first);
  at.lines = [];
  at.lineOf = [[], []];
  for (let index = 0; index < all.length;) {
    const line = all[index];
    const end = at.opened.has(index) ? undefined : folds.get(index);
    for (const each of all.slice(index, end || index + 1))
      each.rows.forEach((row, side) => row !== null && at.lineOf[side].push(
        at.lines.length + (at.stacked && each.change === "~" ? side : 0)));
    const none = [null, null];
    if (end)
      at.lines.push({...line, kind: "f", folded: end - index, ids: none, texts: none, rows: none});
    else
      at.lines.push(...(at.stacked && line.change === "~" ? splitLine(line) : [line]));
    index = end || index + 1;
  }
  // A short function takes two lines a row where one would cut its text.
  const letters = (room - pictures) / (at.stacked || !hasBefore(at) ? 1 : 2) / 7.2 - 4;
  const wraps = at.lines.length * tallRow <= height && at.lines.some(
    ({texts}) => texts.some((text) => plainText(text, state.exact).length > letters));
  rowHeight = wraps ? tallRow : 24;
}

/** Where a line of the frame is shown.
 * @param {Scene} at @param {number} index */
function shownAt(at, index) {
  const {rows} = at.frame.lines[index];
  return rows[1] !== null ? at.lineOf[1][rows[1]] : at.lineOf[0][rows[0] || 0];
}

/** The position in `lines` that best shows what a scene is about.
 * @param {Scene} at @param {boolean} stepFirst */
function focusOf(at, stepFirst = false) {
  const looked = at.lines.findIndex((line) => isLookedAt(at, line));
  const picked = at.picked < 0 ? -1 : shownAt(at, at.picked);
  return [...(stepFirst ? [looked, picked] : [picked, looked]), at.lines.findIndex(isChanged)]
    .find((line) => line >= 0) || 0;
}
