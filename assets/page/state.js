// Where the reader is. The address names it, so every stop, pass and step can be linked to:
//
//   #stop=3     #run=0&function=0&pass=41&step=2&instr=17
"use strict";

const state = {
  /** The stop that was last shown, or -1. */
  stop: -1,
  /** Whether the reader is still at that stop. */
  atStop: false,
  tab: "",
  exact: false,
  allIntervals: false,
  /** The columns that the reader has folded away.
   * @type {Set<string>} */
  folded: new Set(),
};

/** @type {Scene} */
let scene;

/** Null where the page does not hold the place.
 * @param {Place} place @param {number | null} instr @param {number | null} reg
 * @param {string[]} columns @returns {Scene | null} */
function sceneAt(place, instr = null, reg = null, columns = []) {
  const run = page.runs[place.run];
  const func = run && run.functions.find((it) => it.index === place.function);
  const pass = func && func.passes.find((it) => it.index === place.pass);
  if (!func || !pass) return null;
  const step = pass.steps.find((it) => it.number === place.step) || null;
  const frame = frameAt((step || pass).frame);
  const holds = (/** @type {Line} */ it) => instr !== null && it.id === instr;
  const kept = frame.lines.findIndex((it) => holds(it) && it.after !== null);
  const line = kept >= 0 ? kept : frame.lines.findIndex(holds);
  place = {...place, step: step && step.number};
  return {place, run, func, pass, step, frame, instr, reg, line, columns};
}

/** @param {Stop} stop */
function sceneOfStop(stop) {
  return sceneAt(stop.position, stop.instr, stop.reg, stop.columns);
}

/** @param {Place} place @param {number | null} instr */
function addressOf(place, instr = null) {
  return `#run=${place.run}&function=${place.function}&pass=${place.pass}` +
    (place.step === null ? "" : `&step=${place.step}`) + (instr === null ? "" : `&instr=${instr}`);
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
  return sceneAt(position) ? addressOf(position, instruction && instruction.id) : null;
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

/** @param {Scene} at */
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

function firstAddress() {
  const run = page.runs.find((it) => it.functions.length > 0) || page.runs[0];
  return stopAddress(0) || allFindings().map(findingAddress).find(Boolean) ||
    functionAddress(run, run.functions[0]);
}

/** Returns whether the page holds what the address names.
 * @param {string} address */
function goToAddress(address) {
  const query = new URLSearchParams(address.slice(1));
  const number = (/** @type {string} */ key) => (query.has(key) ? Number(query.get(key)) : null);
  const stop = page.stops[(number("stop") || 0) - 1];
  const place = {
    run: number("run") || 0,
    function: number("function") || 0,
    pass: query.has("pass") ? Number(query.get("pass")) : -1,
    step: number("step"),
  };
  // Ids mean the same within one function of one run, so there the selection survives stepping.
  const stays = scene && !query.has("instr") && scene.place.run === place.run &&
    scene.place.function === place.function;
  const next = stop ? sceneOfStop(stop) :
    sceneAt(place, stays ? scene.instr : number("instr"), stays ? scene.reg : null);
  if (!next) return false;
  scene = next;
  state.atStop = Boolean(stop);
  if (stop) state.stop = page.stops.indexOf(stop);
  return true;
}

/** @param {number} line @param {number | null} reg */
function selectLine(line, reg = null) {
  scene = {...scene, line, reg, instr: scene.frame.lines[line].id};
}

/** The line that best shows what a scene is about.
 * @param {Scene} at */
function focusOf(at) {
  const lines = at.frame.lines;
  const looksAt = at.step ? at.step.looksAt : [];
  const looked = lines.findIndex((line) => line.id !== null && looksAt.includes(line.id));
  const selectedFirst = at.step && !state.atStop ? [looked, at.line] : [at.line, looked];
  return [...selectedFirst, lines.findIndex(isChanged)].find((line) => line >= 0) || 0;
}
