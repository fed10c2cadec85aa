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
      el("p", "", finding.message, " ", finding.witness?.example ?? ""),
      el("p", "dim", link(findingAddress(finding), "plain", finding.where), " ", finding.note),
      finding.witness && laneStrips(finding.witness),
      finding.broken_rule && facts([
        ["On the path", finding.broken_rule.path.join(" → ")],
        ["Cured by", el("code", "", finding.broken_rule.cure)],
        ["Rule", `${finding.broken_rule.rule} (${finding.broken_rule.source})`]])));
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
  const line = scene.frame.lines[scene.picked];
  if (!line) return [el("p", "dim", "Click a line to see its exact text.")];
  const exact = (/** @type {number} */ side) => line.texts[side] !== null &&
    el("code", "", ...tokensOf(line.texts[side] || 0, true, regOn(scene, side)));
  const contrast = scene.frame.contrast;
  const copy = contrast && copyAt(contrast, line);
  const side = line.rows[scene.own] === null ? 1 - scene.own : scene.own;
  const views = contrast?.views[side];
  const region = views && regionsAt(views, line.near[side]).pop();
  const live = views?.pressure.map(({name, rows}) => counted(rows[line.near[side]], name)) || [];
  const of = scene.other || side === 0 ? ` (${sideName(scene, side)})` : "";
  return [facts([
    [sideName(scene, 0), line.change !== "=" && exact(0)],
    [line.change === "=" ? "Exact text" : sideName(scene, 1), exact(1)],
    ["Why", views?.waits.list.find(({row}) => row === line.rows[side])?.story ?? null],
    ["Inserted", copy ? `${copy.kind}, ${counted(copy.dwords, "dword")}, loop depth ` +
      `${copy.depth}${copy.by && `, by ${copy.by}`}` : null],
    [`EXEC${of}`, region ? el("code", "exec", region.mask) : null],
    [`Live${of}`, live.length > 0 && live.join(", ") + views?.pressureNote],
  ])];
}

/** That of the step, or else the one in which its mode parts from the other.
 * @param {Moment} at */
function decisionOf({step, func}) {
  return step && step.source ? step : func.parting;
}

/** What each mode of a fix decides. @returns {Child[]} */
function modesTab() {
  const rows = page.runs.flatMap((run, index) => {
    const place = counterpart(index);
    const other = place && momentAt(place);
    if (!other) return [];
    const decision = scene.step ? other.step : other.func.parting;
    const missing = scene.step ? "no such step here" : "does the same as the mode beside it";
    return [el("dt", "", link(addressOf(other.place), "plain", run.name),
      el("span", "dim small", ` ${run.fix?.release || ""}`)),
    el("dd", decision ? "" : "dim", decision ? decision.sentence : missing)];
  });
  return [el("p", "dim", scene.step ? `Step ${scene.step.number}` : "Where the modes part"),
    el("dl", "", ...rows)];
}

/** The code of the fix, marked as a patch is. @returns {Child[]} */
function sourceTab() {
  const own = decisionOf(scene)?.source ||
    scene.func.passes.flatMap((pass) => pass.steps).find((step) => step.source)?.source;
  if (!own) return [el("p", "dim", "The page holds no code for this function's decisions.")];
  const other = scene.other && decisionOf(scene.other)?.source;
  const {file, lines} = page.sources[own[0]];
  const rows = lines.map(([number, text, sign, modes]) => {
    const decider = number === own[1] ? scene :
      other && other[0] === own[0] && other[1] === number ? scene.other : null;
    const look = {"-": "removed", "+": "inserted", "~": "moved"}[sign] || "";
    return el("div", `source ${look}${decider === scene ? " here" : decider ? " there" : ""}`,
      el("span", "dim", String(number)), el("b", "mark", sign.replace("-", "−")),
      el("span", "text", text), el("span", "dim", decider ? `${decider.run.name} is here` : modes));
  });
  const {change: name, review} = /** @type {NonNullable<Run["fix"]>} */ (scene.run.fix);
  return [el("p", "source-head", `${file}:${own[1]} `,
    el("span", "dim", "mirscope's version of "), link(review, "plain", name)),
  el("div", "code", ...rows)];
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
  const modes = !scene.run.fix ? [] : [{id: "source", title: "Source", draw: sourceTab},
    ...(page.runs.length < 2 ? [] : [{id: "modes", title: "Modes", draw: modesTab}])];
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
  if (scene.step && scene.step.number > 0 && scene.pass.kind === "fix") return "source";
  if (findingsIn(scene).length > 0 && !scene.step) return "findings";
  return scene.picked >= 0 ? "instruction" : "run";
}

function drawTabs() {
  const table = tabTable();
  const front = table.find(({id}) => id === frontTab()) || table[1];
  replace(byId("tabs"), ...table.map((tab) => fill(button("", () => chooseTab(tab.id), tab.title),
    {role: "tab", "aria-selected": String(tab === front)}, [])));
  const panel = byId("tab");
  replace(panel, ...front.draw());
  const here = /** @type {HTMLElement | null} */ (panel.querySelector(".here"));
  panel.scrollTop = here ? here.offsetTop - panel.clientHeight / 2 : 0;
}

/** @param {string} id */
function chooseTab(id) {
  state.tab = id;
  drawTabs();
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
