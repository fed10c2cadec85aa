// Keys, clicks and the address bar.
"use strict";

/** @param {string} address */
function show(address) {
  if (!goToAddress(address)) goToAddress(firstAddress());
  drawHeader();
  drawSidebar();
  drawBanner();
  drawScreenListing(focusOf(scene));
  drawTabs();
  drawChart();
}

/** @param {string | null | undefined} address */
function visit(address) {
  if (!address) return;
  show(address);
  if (location.hash !== address) history.pushState(null, "", address);
}

/** @param {number} line @param {number | null} reg */
function pick(line, reg = null) {
  if (line < 0 || line >= scene.frame.lines.length) return;
  selectLine(line, reg);
  drawScreenListing(line);
  drawTabs();
}

/** Goes round the end.
 * @param {number} by @param {(line: Line) => boolean} wanted */
function pickNext(by, wanted) {
  const lines = scene.frame.lines;
  const from = scene.line < 0 && by < 0 ? 0 : scene.line;
  for (let distance = 1; distance <= lines.length; ++distance) {
    const index = (from + by * distance + 2 * lines.length) % lines.length;
    if (wanted(lines[index])) {
      pick(index);
      return true;
    }
  }
  return false;
}

/** @param {number} by */
function findNext(by) {
  const wanted = searchBox.value.toLowerCase();
  const found = pickNext(by, (line) => [line.before, line.after].some((text) =>
    [false, true].some((exact) => plainText(text, exact).toLowerCase().includes(wanted))));
  searchBox.classList.toggle("wrong", !found);
}

/** @param {"exact" | "allIntervals"} setting */
function toggle(setting) {
  state[setting] = !state[setting];
  drawScreenListing();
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
    run: (by) => pick(scene.line < 0 ? drawnFrom : scene.line + by)},
  {keys: ["PageUp", "PageDown"], shown: "PgUp PgDn", title: "Scroll",
    run: (by) => byId("scroller").scrollBy(0, by * (byId("scroller").clientHeight - 100))},
  {keys: ["p", "n"], shown: "p n", title: "Changed lines", run: (by) => pickNext(by, isChanged)},
  {keys: ["m"], shown: "m", title: "The next mode or run",
    run: () => visit(runAddress((scene.place.run + 1) % page.runs.length))},
  {keys: ["f"], shown: "f", title: "The first finding",
    run: () => visit(allFindings().map(findingAddress).find(Boolean))},
  {keys: ["e"], shown: "e", title: "Exact MIR", run: () => toggle("exact")},
  {keys: ["i"], shown: "i", title: "All intervals", run: () => toggle("allIntervals")},
  {keys: ["t"], shown: "t", title: "Light or dark", run: toggleTheme},
  {keys: ["/"], shown: "/", title: "Find; Enter for the next", run: () => searchBox.focus()},
];

/** @param {KeyboardEvent} event */
function onKey(event) {
  if (event.target === searchBox) {
    if (event.key === "Enter") findNext(event.shiftKey ? -1 : 1);
    if (event.key === "Escape") searchBox.blur();
    return;
  }
  // Many keyboards need AltGr for a bracket.
  const modified = event.ctrlKey || event.metaKey || event.altKey;
  if (modified && !"[]".includes(event.key)) return;
  const command = keyTable.find(({keys}) => keys.includes(event.key));
  if (!command) return;
  event.preventDefault();
  command.run(command.keys[1] === event.key ? 1 : -1);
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
    drawScreenListing();
  } else if (target.closest("#listing") && !String(getSelection())) {
    const named = target.closest("[data-reg]");
    const reg = named && Number(named.getAttribute("data-reg"));
    if (lineUnder(event) >= 0) selectLine(lineUnder(event), reg);
    else scene = {...scene, reg};
    drawScreenListing();
    drawTabs();
  }
}

async function start() {
  const dark = matchMedia("(prefers-color-scheme: dark)").matches;
  document.documentElement.dataset.theme = dark ? "dark" : "light";
  await unpackPage();
  document.title = `${page.title} · mirscope`;
  show(location.hash);
  addEventListener("popstate", () => show(location.hash));
  addEventListener("keydown", onKey);
  addEventListener("click", onClick);
  addEventListener("beforeprint", drawPaper);
  addEventListener("resize", () => {
    drawScreenListing();
    drawChart();
  });
  byId("scroller").addEventListener("scroll", () => {
    if (spanInSight().first !== drawnFrom) drawScreenListing();
  });
  document.body.dataset.ready = "true";
}

start();
