// What surrounds the listing: the header, the sidebar and the banner.
"use strict";

/** @param {Scene} at */
function targetLine({func, run}) {
  return [func.name, func.cpu, func.waveSize && `wave${func.waveSize}`, run.compiler]
    .filter(Boolean).join("  ·  ");
}

/** @param {string} name @param {(by: number) => string | null} near @param {string} keys */
function stepper(name, near, keys) {
  return titled(`Keys: ${keys}`, el("span", "group",
    link(near(-1), "control", `← ${name}`), link(near(1), "control", `${name} →`)));
}

function drawHeader() {
  const modes = page.runs.map((run, index) => titled(run.release || run.command,
    link(runAddress(index), run === scene.run ? "control current" : "control", run.name)));
  replace(byId("header"),
    el("h1", "", page.title),
    el("span", "dim target", targetLine(scene)),
    modes.length > 1 && el("span", "group", ...modes),
    page.stops.length > 0 && stepper("Stop", nearStop, "← →"),
    stepper("Pass", nearPass, "[ ]"),
    scene.pass.steps.length > 0 && stepper("Step", nearStep, ", ."),
    searchBox,
    button("control", toggleTheme, "Theme"));
}

const searchBox = /** @type {HTMLInputElement} */ (fill(el("input", ""),
  {type: "search", placeholder: "Find  /", "aria-label": "Find in the listing"}, []));

function toggleTheme() {
  const root = document.documentElement;
  root.dataset.theme = root.dataset.theme === "dark" ? "light" : "dark";
}

/** @param {string | null} address @param {boolean} current @param {Child[]} children */
function entry(address, current, ...children) {
  return link(address, current ? "entry current" : "entry", ...children);
}

/** @param {string} title @param {string} remark @param {Child[]} entries */
function sidebarList(title, remark, entries) {
  return entries.length > 0 && el("section", `list list-${title.split(" ")[0].toLowerCase()}`,
    el("div", "list-head", el("h2", "", title), el("span", "dim small", remark)),
    el("div", "entries", ...entries));
}

/** @param {Pass} pass */
function passEntry(pass) {
  const [fault] = findingsIn(scene, pass);
  return titled(pass.title, entry(passAddress(pass), pass === scene.pass,
    el("b", `gutter ${fault ? fault.severity : ""}`, fault ? "!" : ""),
    el("span", pass.kind === "ir" ? "name dim" : "name", pass.label),
    el("span", "dim small summary", pass.summary)));
}

/** @param {Step} step */
function stepEntry(step) {
  const parts = step.number === scene.pass.parting;
  return titled(step.sentence, entry(stepAddress(step), step === scene.step,
    el("span", "gutter dim", String(step.number)),
    el("span", "wrapped", parts && el("b", "suspicious", "≠ "), step.sentence,
      step.by && el("code", "dim small by", step.by))));
}

function drawSidebar() {
  const {run, func, pass} = scene;
  const heldSteps = pass.steps.filter((step) => step.number > 0).length;
  const sidebar = byId("sidebar");
  const scrolled = [...sidebar.querySelectorAll(".entries")].map((list) => list.scrollTop);
  replace(sidebar,
    sidebarList("Walkthrough", page.generated ? "generated" : "", page.stops.map(
      (stop, index) => entry(stopAddress(index), state.atStop && index === state.stop,
        el("span", "gutter dim", String(index + 1)), el("span", "wrapped", stop.title)))),
    run.functions.length > 1 && sidebarList("Functions", "", run.functions.map(
      (it) => entry(functionAddress(run, it), it === func, el("span", "gutter"),
        el("span", "name", it.name)))),
    sidebarList("Passes", `${func.passes.length} of ${func.passCount}`, func.passes.map(passEntry)),
    sidebarList("Steps in this pass",
      heldSteps < pass.stepCount ? `${heldSteps} of ${pass.stepCount}` : "",
      pass.steps.map(stepEntry)));
  sidebar.querySelectorAll(".entries").forEach((list, index) => {
    list.scrollTop = scrolled[index] || 0;
    const current = list.querySelector(".current");
    if (current) current.scrollIntoView({block: "nearest"});
  });
}

/** All that qualifies a pass.
 * @param {Scene} at */
function caveatsOf({pass}) {
  const verdict = pass.verdict &&
    `The checker on this pass: ${pass.verdict}${pass.reason && ` (${pass.reason})`}.`;
  return [pass.inferred && "Lines were paired by their text, which may be wrong.", ...pass.notes,
    verdict].filter(Boolean).join(" ");
}

/** @param {Scene} at @param {Stop | null} stop @returns {Child[]} */
function captionOf(at, stop) {
  const {pass, step} = at;
  if (stop) {
    const number = `${page.stops.indexOf(stop) + 1} of ${page.stops.length}`;
    return [el("div", "caption", el("span", "number", number), el("h3", "", stop.title),
      el("span", "dim", stop.where)), stop.note && el("p", "note", stop.note),
    el("p", "dim small", caveatsOf(at))];
  }
  return [el("div", "caption", el("h3", "", pass.label), el("span", "dim", pass.title)),
    step && el("p", "note", `Step ${step.number} of ${pass.stepCount}: ${step.sentence}`),
    el("p", "dim small", caveatsOf(at))];
}

function drawBanner() {
  replace(byId("banner"), ...captionOf(scene, state.atStop ? page.stops[state.stop] : null),
    scene.run.failure && el("p", "wrong", scene.run.failure));
}
