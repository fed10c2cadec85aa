// Keys, clicks and the address bar.
"use strict";

/** @param {string} address @param {boolean} isMove as against a link, a reload or Back */
function show(address, isMove = false) {
  const before = scene;
  const known = goToAddress(address, isMove);
  if (scene === before) goToAddress(firstAddress(), false);
  findHits();
  drawHeader();
  drawSidebar();
  drawBanner(known || address.length < 2 ? "" : address);
  drawTabs();
  layOutScreen(true);
  drawScreenListing(focusOf(scene, isMove && !state.atStop));
  drawChart();
  drawSearchCount();
}

/** @param {string | null | undefined} address */
function visit(address) {
  if (!address) return;
  show(address, true);
  if (location.hash !== currentAddress()) history.pushState(null, "", currentAddress());
}

/** @param {boolean} reveal whether to scroll to the selected line */
function showSelection(reveal) {
  layOutScreen();
  drawScreenListing(reveal ? shownAt(scene, scene.picked) : -1);
  drawTabs();
  drawSearchCount();
  history.replaceState(null, "", currentAddress());
}

/** @param {number} index of the frame */
function pick(index) {
  if (!scene.frame.lines[index]) return;
  selectLine(index);
  showSelection(true);
}

/** Goes round the end.
 * @param {number} by @param {(line: Line) => boolean} wanted */
function pickNext(by, wanted) {
  const all = scene.frame.lines.filter(wanted);
  const later = all.filter(({index}) => by * (index - scene.picked) > 0);
  const next = (later.length > 0 ? later : all).at(by > 0 ? 0 : -1);
  if (next) pick(next.index);
}

/** @param {Partial<typeof state>} settings */
function change(settings) {
  Object.assign(state, settings);
  layOutScreen();
  drawHeader();
  drawScreenListing();
}

function flipSides() {
  change({drawn: {both: "before", before: "after"}[state.drawn] || "both"});
}

function toggleAlone() {
  state.alone = !state.alone;
  visit((state.atStop ? `#stop=${state.stop + 1}` : addressOf(scene.place)) +
    chosenQuery({instr: scene.instr, reg: scene.reg}));
}

/** @param {number} by */
function advance(by) {
  visit(page.stops.length > 0 ? nearStop(by) : nearPass(by));
}

/** Of two keys, the first goes back and the second forward.
 * @type {{keys: string[], shown: string, title: string, run: (by: number) => unknown}[]} */
const keyTable = [
  {keys: ["ArrowLeft", "ArrowRight"], shown: "← →", title: "Stops, or else passes", run: advance},
  {keys: ["[", "]"], shown: "[ ]", title: "Passes", run: (by) => visit(nearPass(by))},
  {keys: [",", "."], shown: ", .", title: "Steps", run: (by) => visit(nearStep(by))},
  {keys: ["ArrowUp", "ArrowDown"], shown: "↑ ↓", title: "Lines",
    run: (by) => pick(scene.picked < 0 ? scene.lines[drawnFrom]?.index : scene.picked + by)},
  {keys: ["PageUp", "PageDown"], shown: "PgUp PgDn", title: "Scroll",
    run: (by) => byId("scroller").scrollBy(0, by * (byId("scroller").clientHeight - 100))},
  {keys: ["p", "n"], shown: "p n", title: "Changed lines", run: (by) => pickNext(by, isChanged)},
  {keys: ["m"], shown: "m", title: "The next mode or run",
    run: () => visit(runAddress((scene.place.run + 1) % page.runs.length))},
  {keys: ["f"], shown: "f", title: "The first finding",
    run: () => visit(allFindings().map(findingAddress).find(Boolean))},
  {keys: ["o"], shown: "o", title: "Both modes, or one pass", run: toggleAlone},
  {keys: ["b"], shown: "b", title: "Draw both sides, before or after", run: flipSides},
  {keys: ["z"], shown: "z", title: "Fold unchanged stretches",
    run: () => change({foldsQuiet: !state.foldsQuiet})},
  {keys: ["e"], shown: "e", title: "Exact MIR", run: () => change({exact: !state.exact})},
  {keys: ["i"], shown: "i", title: "All intervals",
    run: () => change({allIntervals: !state.allIntervals})},
  {keys: ["s"], shown: "s", title: "The code of the fix", run: () => chooseTab("source")},
  {keys: ["d"], shown: "d", title: "Scroll the panel below by keys",
    run: () => byId("tab").focus()},
  {keys: ["Escape"], shown: "Esc", title: "Leave that, or unselect the register", run: () => {
    scene.reg = null;
    showSelection(false);
  }},
  {keys: ["t"], shown: "t", title: "Light or dark", run: toggleTheme},
  {keys: ["/"], shown: "/", title: "Find; Enter for the next", run: () => searchBox.focus()},
];

/** @param {KeyboardEvent} event */
function onKey(event) {
  if (event.target === searchBox) {
    if (event.key === "Enter") pickNext(event.shiftKey ? -1 : 1, ({index}) => hits.has(index));
    if (event.key === "Escape") searchBox.blur();
    return;
  }
  if (event.target === byId("tab") && /^(Arrow|Page|Escape)/.test(event.key)) {
    if (event.key === "Escape") byId("tab").blur();
    return;
  }
  if (event.target === byId("divider") && /^Arrow(Up|Down)/.test(event.key))
    return resizeBottom(byId("bottom").offsetHeight + (event.key === "ArrowUp" ? 40 : -40));
  // Many keyboards need AltGr for a bracket.
  const modified = event.ctrlKey || event.metaKey || event.altKey;
  if (modified && !"[]".includes(event.key)) return;
  const command = keyTable.find(({keys}) => keys.includes(event.key));
  if (!command) return;
  event.preventDefault();
  command.run(command.keys[1] === event.key ? 1 : -1);
}

/** A click on the other mode's side goes to that mode.
 * @param {MouseEvent} event @param {Element} target */
function clickListing(event, target) {
  const line = lineUnder(event);
  const named = target.closest("[data-reg]");
  const reg = named ? Number(named.getAttribute("data-reg")) : null;
  const side = Number(target.closest("[data-side]")?.getAttribute("data-side") ?? scene.own);
  if (scene.other && side !== scene.own)
    return visit(addressOf(scene.other.place, {instr: line?.ids[side], line: line?.index, reg}));
  if (line && !line.folded) selectLine(line.index, reg ?? scene.reg);
  else if (named) scene.reg = reg;
  else if (line) scene.opened.add(line.index);
  showSelection(false);
}

/** @param {MouseEvent} event */
function onClick(event) {
  const target = /** @type {Element} */ (event.target);
  const anchor = target.closest("a[href^='#']");
  if (anchor && !event.ctrlKey && !event.metaKey && !event.shiftKey) {
    event.preventDefault();
    visit(anchor.getAttribute("href"));
  } else if (target.hasAttribute("data-column")) {
    const name = target.getAttribute("data-column") || "";
    if (!state.folded.delete(name)) state.folded.add(name);
    change({});
  } else if (target.closest("#listing") && !String(getSelection())) {
    clickListing(event, target);
  }
}

/** @param {number} height */
function resizeBottom(height) {
  byId("bottom").style.height = `${Math.max(36, Math.min(height, innerHeight - 300))}px`;
  drawScreenListing();
  drawChart();
}

async function start() {
  const dark = matchMedia("(prefers-color-scheme: dark)").matches;
  document.documentElement.dataset.theme = dark ? "dark" : "light";
  page = await unpackData();
  document.title = `${page.title} · mirscope`;
  show(location.hash);
  addEventListener("popstate", () => show(location.hash));
  addEventListener("keydown", onKey);
  addEventListener("click", onClick);
  addEventListener("beforeprint", drawPaper);
  addEventListener("afterprint", () => change({}));
  searchBox.addEventListener("input", () => {
    findHits();
    drawSearchCount();
    drawScreenListing();
  });
  const divider = byId("divider");
  divider.addEventListener("pointerdown", (event) => divider.setPointerCapture(event.pointerId));
  divider.addEventListener("pointermove", (event) => {
    if (divider.hasPointerCapture(event.pointerId)) resizeBottom(innerHeight - event.clientY);
  });
  addEventListener("resize", () => {
    change({});
    drawChart();
  });
  byId("scroller").addEventListener("scroll", () => {
    if (spanInSight().first !== drawnFrom) drawScreenListing();
  });
  document.body.dataset.ready = "true";
}

start();
