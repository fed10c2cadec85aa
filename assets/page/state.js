// Where the reader is. The address names it, so every stop, pass, step and line can be linked to:
//
//   #stop=3     #run=0&function=0&pass=41&step=2&instr=17&reg=v4
"use strict";

const state = {
  /** The stop that was last shown, or -1. */
  stop: -1,
  /** Whether the reader is still at that stop. */
  atStop: false,
  tab: "",
  exact: false,
  allIntervals: false,
  foldsQuiet: true,
  /** Whether a mode of a fix shows its own pass, and not itself beside the other mode. */
  alone: false,
  /** Which side the pictures draw. */
  drawn: "both",
  /** The columns that the reader has folded away.
   * @type {Set<string>} */
  folded: new Set(),
};

/** @type {Scene} */
let scene;

/** Null where the page does not hold the pass.
 * @param {Place} place @returns {Moment | null} */
function momentAt(place) {
  const run = page.runs[place.run];
  const func = run && run.functions.find((it) => it.index === place.function);
  const pass = func && func.passes.find((it) => it.index === place.pass);
  if (!func || !pass) return null;
  const step = pass.steps.find((it) => it.number === place.step) || null;
  return {place: {...place, step: step && step.number}, run, func, pass, step};
}

/** It is still to be laid out.
 * @param {Place} place @param {Chosen} chosen @param {string[]} columns @returns {Scene | null} */
function sceneAt(place, {instr = null, line = null, reg = null} = {}, columns = []) {
  const moment = momentAt(place);
  if (!moment) return null;
  const shown = moment.step || moment.pass;
  const beside = state.alone ? null : shown.beside;
  /** @type {Scene} */
  const at = {...moment, other: beside && momentAt(beside.place), own: beside ? beside.own : 1,
    frame: frameAt((beside || shown).frame), instr, reg, picked: -1, columns, opened: new Set(),
    lines: [], lineOf: [], stacked: false, widths: {}};
  const holders = at.frame.lines.filter(
    (it) => (instr === null ? it.index === line : idOn(at, it, at.own) === instr));
  at.picked = (holders.find((it) => it.rows[at.own] !== null) || holders[0])?.index ?? -1;
  return at;
}

/** @param {Stop} stop @param {Chosen} chosen */
function sceneOfStop(stop, chosen = stop) {
  return sceneAt(stop.position, chosen, stop.columns);
}

/** @param {Chosen} chosen */
function chosenQuery({instr = null, line = null, reg = null}) {
  return (instr !== null ? `&instr=${instr}` : line !== null ? `&line=${line + 1}` : "") +
    (reg === null ? "" : `&reg=${encodeURIComponent(regName(reg))}`);
}

/** @param {Place} place @param {Chosen} chosen */
function addressOf(place, chosen = {}) {
  return `#run=${place.run}&function=${place.function}&pass=${place.pass}` +
    (place.step === null ? "" : `&step=${place.step}`) + chosenQuery(chosen);
}

/** Of exactly what is on show. */
function currentAddress() {
  const chosen = {instr: scene.instr, line: scene.picked < 0 ? null : scene.picked, reg: scene.reg};
  const isOwn = state.atStop && chosenQuery(chosen) === chosenQuery(page.stops[state.stop]);
  const place = state.atStop ? `#stop=${state.stop + 1}` : addressOf(scene.place);
  return place + (isOwn ? "" : chosenQuery(chosen)) + (state.alone ? "&alone=1" : "");
}

/** @param {number} index */
function stopAddress(index) {
  return page.stops[index] ? `#stop=${index + 1}` : null;
}

/** @param {{index: number} | undefined} pass */
function passAddress(pass) {
  return pass ? addressOf({...scene.place, pass: pass.index, step: null}) : null;
}

/** @param {Step | undefined} step */
function stepAddress(step) {
  return step ? addressOf({...scene.place, step: step.number}) : null;
}

/** @param {Finding} finding */
function findingAddress({position, instruction}) {
  return momentAt(position) ? addressOf(position, {instr: instruction?.id}) : null;
}

/** @param {number} by */
function nearStop(by) {
  return stopAddress(state.atStop || by > 0 ? state.stop + by : state.stop);
}

/** @param {number} by */
function nearPass(by) {
  return passAddress(scene.func.passes[scene.func.passes.indexOf(scene.pass) + by]);
}

/** The whole pass comes after its last step, and before its first.
 * @param {number} by */
function nearStep(by) {
  const steps = scene.pass.steps;
  if (!scene.step) return stepAddress(steps[by > 0 ? 0 : steps.length - 1]);
  const step = steps[steps.indexOf(scene.step) + by];
  return step || by < 0 ? stepAddress(step) : passAddress(scene.pass);
}

/** The same function, pass and step in another run, or the nearest that it has.
 * @param {number} run @returns {Place | null} */
function counterpart(run) {
  const functions = page.runs[run].functions;
  const func = functions.find((it) => it.name === scene.func.name) || functions[0];
  if (!func) return null;
  const same = func.passes.find((it) => it.label === scene.pass.label);
  const pass = same || func.passes.find((it) => it.kind === "fix") || func.passes[0];
  return {run, function: func.index, pass: pass.index, step: same ? scene.place.step : null};
}

/** @param {number} run */
function runAddress(run) {
  const place = counterpart(run);
  return place && addressOf(place);
}

function allFindings() {
  return page.runs.flatMap((run) => run.checks.findings);
}

/** @param {Moment} at */
function findingsIn(at, pass = at.pass) {
  return at.run.checks.findings.filter(
    ({position}) => position.function === at.func.index && position.pass === pass.index);
}

/** @param {Run} run @param {Func} func */
function functionAddress(run, func) {
  const pass = func.passes.find((it) => it.kind === "machine" || it.kind === "fix");
  return addressOf({
    run: page.runs.indexOf(run),
    function: func.index,
    pass: (pass || func.passes[0]).index,
    step: null,
  });
}

/** Where off goes wrong: the generated stop there, or else the place. */
function bugAddress() {
  const opening = page.opening;
  if (!opening || !opening.showsBug || !momentAt(opening.position)) return null;
  const stop = page.stops.findIndex((it) => addressOf(it.position) === addressOf(opening.position));
  return (page.generated && stopAddress(stop)) || addressOf(opening.position, opening);
}

function firstAddress() {
  const run = page.runs.find((it) => it.functions.length > 0) || page.runs[0];
  return (page.generated && bugAddress()) || stopAddress(0) ||
    allFindings().map(findingAddress).find(Boolean) || functionAddress(run, run.functions[0]);
}

/** Returns whether the page holds all that the address names. It goes to the pass if it has that.
 * @param {string} address
 * @param {boolean} isMove whether the reader goes on from here, keeping selection and layout */
function goToAddress(address, isMove) {
  const query = new URLSearchParams(address.slice(1));
  const number = (/** @type {string} */ key) => (query.has(key) ? Number(query.get(key)) : null);
  const stop = page.stops[(number("stop") || 0) - 1];
  const place = {
    run: number("run") || 0,
    function: number("function") || 0,
    pass: number("pass") ?? -1,
    step: number("step"),
  };
  const reg = page.registers.findIndex(([name]) => name === query.get("reg"));
  const line = number("line");
  const named = {instr: number("instr"), line: line && line - 1, reg: reg < 0 ? null : reg};
  const names = ["instr", "line", "reg"].some((key) => query.has(key));
  // Ids mean the same within one function of one run, so there the selection survives stepping.
  const stays = isMove && !names && scene.place.run === place.run &&
    scene.place.function === place.function;
  if (!isMove) state.alone = query.has("alone");
  const next = stop ? sceneOfStop(stop, names ? named : stop) :
    sceneAt(place, stays ? {instr: scene.instr, reg: scene.reg} : named);
  if (!next) return false;
  scene = next;
  state.atStop = Boolean(stop);
  if (stop) state.stop = page.stops.indexOf(stop);
  return (place.step === null || next.step !== null) && (reg >= 0 || !query.has("reg")) &&
    (line === null || next.picked >= 0);
}

/** The register stays selected unless another is given.
 * @param {number} index of the frame @param {number | null} reg */
function selectLine(index, reg = scene.reg) {
  scene = {...scene, picked: index, reg, instr: idOn(scene, scene.frame.lines[index], scene.own)};
}
