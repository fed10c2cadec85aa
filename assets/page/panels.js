// The tabs below the listing, and the chart beside them.
"use strict";

/** @param {NonNullable<Finding["witness"]>} witness */
function laneStrips(witness) {
  return el("div", "lanes", ...witness.masks.flatMap(({label, mask, lanes, faulty}) => {
    const bits = BigInt(mask).toString(2).padStart(witness.wave_size, "0");
    const cells = [...bits].reverse().map((bit) => el("i", bit === "1" ? "on" : ""));
    return [el("span", "dim", label), el("span", `strip${faulty ? " faulty" : ""}`, ...cells),
      el("span", "dim small ranges", lanes)];
  }));
}

/** @param {Finding} finding */
function findingCard(finding) {
  return el("div", "finding",
    el("b", `severity ${finding.severity}`, finding.severity),
    el("div", "",
      el("p", "", finding.message),
      el("p", "dim", link(findingAddress(finding), "plain", finding.where), " ", finding.note),
      finding.witness && laneStrips(finding.witness)));
}

/** The findings in passes that the page does not hold. */
function outsideCards() {
  return page.runs.flatMap((run) => run.checks.outside).map((finding) => el("div", "finding",
    el("b", `severity ${finding.severity}`, finding.severity),
    el("div", "", el("p", "", finding.message),
      el("p", "dim", `After ${finding.where}, which is outside this page.`))));
}

/** @returns {Child[]} */
function findingsTab() {
  const here = findingsIn(scene);
  const cards = [...here, ...allFindings().filter((it) => !here.includes(it))].map(findingCard);
  const outside = outsideCards();
  const nothing = page.narrowed ? "The checker found nothing in what this page covers." :
    "The checker found nothing.";
  return [...cards, ...outside, cards.length + outside.length === 0 && el("p", "", nothing),
    (cards.length === 0 || page.narrowed) && el("p", "dim", scene.run.checks.summary)];
}

/** @param {[string, Child][]} rows */
function facts(rows) {
  return el("dl", "", ...rows.flatMap(
    ([name, value]) => (value ? [el("dt", "dim", name), el("dd", "", value)] : [])));
}

/** @returns {Child[]} */
function instructionTab() {
  const line = scene.frame.lines[scene.line];
  if (!line) return [el("p", "dim", "Click a line to see its exact text.")];
  const exact = (/** @type {number | null} */ text) =>
    text !== null && el("code", "", ...tokensOf(scene, text, true));
  const analyses = scene.frame.analyses;
  const copy = analyses && analyses.inserted.get(scene.line);
  const region = analyses && regionsAt(analyses, line).pop();
  const live = analyses && line.after !== null &&
    analyses.pressure.map(({name, rows}) => counted(rows[line.row], name));
  return [facts([
    ["Before", line.change !== "=" && exact(line.before)],
    [line.change === "=" ? "Exact text" : "After", exact(line.after)],
    ["Inserted", copy ? `${copy.kind}, ${counted(copy.dwords, "dword")}, loop depth ` +
      `${copy.depth}${copy.by && `, by ${copy.by}`}` : null],
    ["EXEC", region ? el("code", "exec", region.mask) : null],
    ["Live", analyses && live && live.length > 0 && live.join(", ") + analyses.pressureNote],
  ])];
}

/** What each mode of a fix decides at this step. @returns {Child[]} */
function modesTab() {
  const number = scene.step ? scene.step.number : scene.pass.parting;
  const rows = page.runs.flatMap((run, index) => {
    const place = counterpart(index);
    const other = place && sceneAt({...place, step: number});
    if (!other || other.pass.label !== scene.pass.label) return [];
    const name = link(addressOf(other.place), "plain", run.name);
    return [el("dt", "", name, el("span", "dim small", ` ${run.release || ""}`)),
      el("dd", other.step ? "" : "dim", other.step ? other.step.sentence : "no such step here")];
  });
  if (number === null) return [el("p", "dim", "Go to a step of the fix to compare the modes.")];
  const first = number === scene.pass.parting ? ", the first that differs" : "";
  return [el("p", "dim", `Step ${number}${first}`), el("dl", "", ...rows)];
}

/** @param {Run} run @returns {Child[]} */
function uncheckedList(run) {
  return [el("p", "", run.checks.summary), ...run.checks.unchecked.map(
    ({verdict, reason, passes}) => el("p", "", el("b", "", verdict), reason && `: ${reason} `,
      el("span", "dim", ` (${passes.join("; ")})`)))];
}

/** @param {Run} run @returns {Child[]} */
function runFacts(run) {
  return [facts([
    ["Compiler", run.compiler],
    ["Command", run.command ? el("code", "", run.command) : "no compiler was run"],
    ["Failure", run.failure && el("span", "wrong", run.failure)],
    ["Notes", run.notes.length > 0 && el("span", "note", run.notes.join("\n"))],
    ["Written by", page.writer],
  ])];
}

/** @param {Run} run @returns {Child[]} */
function inputOf(run) {
  const input = run.input || page.runs[0].input;
  if (!input || !(input.text || input.base64))
    return [el("p", "dim", "The trace was made from a log, which holds no input.")];
  const save = button("plain", () => {
    const bytes = input.text ||
      Uint8Array.from(atob(input.base64 || ""), (letter) => letter.charCodeAt(0));
    const href = URL.createObjectURL(new Blob([bytes]));
    fill(el("a", ""), {href, download: input.name}, []).click();
  }, "Save");
  return [el("p", "", input.name, " ", save), el("pre", "", input.text || "Bitcode")];
}

/** @returns {{id: string, title: string, draw: () => Child[]}[]} */
function tabTable() {
  const count = allFindings().length + outsideCards().length;
  const modes = scene.run.release === null || page.runs.length < 2 ? [] :
    [{id: "modes", title: "Modes", draw: modesTab}];
  const keyRows = () => [el("dl", "keys", ...keyTable.flatMap(
    ({shown, title}) => (title ? [el("dt", "", el("kbd", "", shown)), el("dd", "", title)] : [])))];
  return [
    {id: "findings", title: count > 0 ? `Findings (${count})` : "Findings", draw: findingsTab},
    {id: "instruction", title: "Instruction", draw: instructionTab},
    ...modes,
    {id: "unchecked", title: "Not checked", draw: () => uncheckedList(scene.run)},
    {id: "run", title: "Command", draw: () => runFacts(scene.run)},
    {id: "input", title: "Input", draw: () => inputOf(scene.run)},
    {id: "keys", title: "Keys", draw: keyRows},
  ];
}

/** Until the reader chooses a tab, the one that says most about the scene is in front. */
function frontTab() {
  if (state.tab) return state.tab;
  if (scene.step && scene.step.number > 0 && scene.pass.kind === "fix") return "modes";
  if (findingsIn(scene).length > 0 && !scene.step) return "findings";
  return scene.line >= 0 ? "instruction" : "run";
}

function drawTabs() {
  const table = tabTable();
  const front = table.find(({id}) => id === frontTab()) || table[1];
  replace(byId("tabs"), ...table.map((tab) => fill(button("", () => {
    state.tab = tab.id;
    drawTabs();
  }, tab.title), {role: "tab", "aria-selected": String(tab === front)}, [])));
  replace(byId("tab"), ...front.draw());
}

function drawChart() {
  const box = byId("chart");
  const points = scene.func.chart;
  box.hidden = points.length < 3;
  if (box.hidden) return;
  const answer = el("p", "small", scene.func.answer);
  replace(box, answer);
  const width = box.clientWidth - 32;
  const height = Math.max(24, box.clientHeight - 72 - answer.offsetHeight);
  const stride = width / points.length;
  const series = /** @type {const} */ ([["vectors", "vgpr", "vector regs"],
    ["copies", "stack", "dwords copied"]]);
  const most = series.map(([key]) => Math.max(...points.map((point) => point[key])));
  const curves = series.map(([key, look], which) => svg("polyline", {class: look, points:
    points.map((point, i) => `${(i + 0.5) * stride},` +
      `${height - 4 - (height - 12) * point[key] / Math.max(1, most[which])}`).join(" ")}));
  const targets = points.map((point, i) => {
    const address = passAddress(scene.func.passes.find((pass) => pass.index === point.pass));
    const look = point.pass === scene.pass.index ? "here" : "";
    return svg("a", address ? {href: address, tabindex: -1} : {},
      svg("title", {}, `${point.label}: up to ${counted(point.vectors, "vector register")} ` +
        `live, ${counted(point.copies, "dword")} copied`),
      svg("rect", {class: look, x: i * stride, width: stride, height}));
  });
  replace(box, el("div", "chart-head", el("h2", "", "Across passes"), ...series.map(
    ([, look, name], which) => el("span", `small ${look}`, `≤${most[which]} ${name}`))),
  answer, svg("svg", {width, height}, ...targets, ...curves));
}
