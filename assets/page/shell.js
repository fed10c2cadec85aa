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
  const modes = page.runs.map((run, index) => titled(run.fix?.release || run.command,
    link(runAddress(index), run === scene.run ? "control current" : "control", run.name)));
  replace(byId("header"),
    el("div", "identity", el("h1", "", page.title), el("span", "dim target", targetLine(scene))),
    modes.length > 1 && el("span", "group", ...modes),
    page.runs.some((run) => run.fix) && modes.length > 1 && titled("Both modes, or one pass (o)",
      button(state.alone ? "control" : "control current", toggleAlone, "Beside")),
    page.stops.length > 0 && stepper("Stop", nearStop, "← →"),
    stepper("Pass", nearPass, "[ ]"),
    stepper("Step", nearStep, ", ."),
    titled("The side that EXEC, intervals, pressure and chains show (b)", button("control sides",
      flipSides,
      state.drawn === "both" ? "both" : sideName(scene, state.drawn === "after" ? 1 : 0))),
    el("span", "search", searchBox, searchCount),
    button("control", toggleTheme, "Theme"));
}

function toggleTheme() {
  const root = document.documentElement;
  root.dataset.theme = root.dataset.theme === "dark" ? "light" : "dark";
}

/** @param {string | null} address @param {boolean} current @param {Child[]} children */
function entry(address, current, ...children) {
  return link(address, current ? "entry current" : "entry", ...children);
}

/** @param {string} title @param {string} remark @param {Child[]} entries */
function sidebarList(title, remark, entries, keepsRoom = false) {
  return (keepsRoom || entries.length > 0) && el("section",
    `list list-${title.split(" ")[0].toLowerCase()}`,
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
  const parts = scene.func.parting?.pass === scene.pass.index &&
    scene.func.parting.step === step.number;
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
      pass.steps.map(stepEntry), func.passes.some((it) => it.steps.length > 0)));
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

/** What each mode decides at a step, or at the bug where they part.
 * @param {Scene} at @param {string} note what is said already @returns {Child} */
function sentencesOf(at, note) {
  const isAtBug = page.opening && [at, at.other].some(
    (it) => it && addressOf(it.place) === addressOf(page.opening?.position || it.place));
  const said = (at.other ? [0, 1] : [1]).flatMap((side) => {
    const {step, func, run, pass} = momentOf(at, side);
    const sentence = (step || (isAtBug && func.parting) || {sentence: ""}).sentence;
    const name = at.other ? run.name : step && `Step ${step.number} of ${pass.stepCount}`;
    return sentence && (at.other || !note.includes(sentence)) ?
      [el("p", "note", el("b", "", `${name || run.name}: `), sentence)] : [];
  });
  return said.length > 0 && el("div", "sentences", ...said);
}

/** @param {Scene} at @param {Stop | null} stop @returns {Child[]} */
function captionOf(at, stop) {
  const heading = stop ?
    [el("span", "number", `${page.stops.indexOf(stop) + 1} of ${page.stops.length}`),
      el("h3", "", stop.title), el("span", "dim", stop.where)] :
    [el("h3", "", at.pass.label), el("span", "dim", at.pass.title)];
  const note = (stop?.note || "").split("\n").filter(
    (line) => !at.other || line !== at.step?.sentence).join("\n");
  return [el("div", "caption", ...heading), note && el("p", "note", note), sentencesOf(at, note),
    el("p", "dim small", caveatsOf(at))];
}

/** @param {string} unknown an address that the page does not hold, if the reader came by one */
function drawBanner(unknown) {
  const stop = state.atStop ? page.stops[state.stop] : null;
  const story = page.opening?.sentence || "";
  replace(byId("banner"),
    unknown && el("p", "suspicious unknown",
      `This page does not hold ${unknown}, and shows ${currentAddress()} instead.`),
    story && !stop?.note.includes(story) && el("p", "story",
      page.opening?.showsBug ? link(bugAddress(), "plain", "The bug: ") : null, story),
    ...captionOf(scene, stop), scene.run.failure && el("p", "wrong", scene.run.failure));
}
