// The page of a comparison: what is new, and a table of the functions that differ.
"use strict";

/** @param {string} line */
function diffLine(line) {
  const classes = {"+": "better", "-": "wrong", "@": "dim"}[line.charAt(0)];
  return el("span", classes || "", `${line}\n`);
}

/** @param {ReviewRow} row */
function functionRow(row) {
  const line = el("tr", "function",
    el("td", "words", button("plain code", () => {}, row.name),
       row.isFaulty && el("span", "wrong", " new finding"), el("div", "small dim", row.input)),
    ...row.cells.map(([text, change, since, isGain]) =>
      el("td", change > 0 ? "wrong" : isGain ? "better" : "dim", text,
         el("div", "small dim", since))),
    el("td", "words", row.partsAt));
  const detail = fill(el("td", "words"), {colspan: row.cells.length + 2}, []);
  const below = el("tr", "", detail);
  line.addEventListener("click", () => {
    if (below.isConnected) return below.remove();
    replace(detail, el("p", "", row.verdict),
            row.diff && el("pre", "", ...row.diff.trimEnd().split("\n").map(diffLine)));
    return line.after(below);
  });
  return line;
}

/** @param {Comparison} data */
function functionTable(data) {
  const perPage = 200;
  const filter = fill(document.createElement("input"),
                      {placeholder: "Filter by name, file or pass", "aria-label": "Filter"}, []);
  const body = el("tbody", "");
  const more = el("p", "");
  let rows = data.rows;
  /** @param {number} count */
  const show = (count) => {
    const wanted = filter.value.toLowerCase();
    const kept = rows.filter((row) =>
      [row.name, row.input, row.partsAt, ...row.cells.map((cell) => cell[2])]
        .some((text) => text.toLowerCase().includes(wanted)));
    replace(body, ...kept.slice(0, count).map(functionRow));
    replace(more, kept.length === 0 && "No function matches.", kept.length > count &&
            button("control", () => show(count * 5), `Show more of ${kept.length}`));
  };
  let sortedBy = "";
  /** @param {string} title @param {(a: ReviewRow, b: ReviewRow) => number} order */
  const sorter = (title, order) => button("", () => {
    rows = sortedBy === title ? rows.reverse() : [...data.rows].sort(order);
    sortedBy = title;
    show(perPage);
  }, title);
  const head = el("tr", "",
    el("th", "words", sorter("function", (a, b) => a.name.localeCompare(b.name))),
    ...data.columns.map(([title, name], i) =>
      titled(name, el("th", "", sorter(title, (a, b) => b.cells[i][1] - a.cells[i][1])))),
    el("th", "words", sorter("they part at", (a, b) => a.partsAt.localeCompare(b.partsAt))));
  filter.addEventListener("input", () => show(perPage));
  show(perPage);
  return [el("h2", "", "Functions that differ, worst first"), el("div", "search", filter),
          el("div", "wide", el("table", "", el("thead", "", head), body)), more];
}

/** @param {string} title @param {string[]} headings @param {(string | number)[][]} rows */
function plainTable(title, headings, rows) {
  /** @param {string} tag @param {(string | number)[]} cells */
  const line = (tag, cells) => el("tr", "", ...cells.map((cell, i) =>
    el(tag, typeof rows[0][i] === "string" ? "words" : "", String(cell))));
  return rows.length === 0 ? [] : [el("h2", "", title), el("div", "wide",
    el("table", "", line("th", headings), ...rows.map((cells) => line("td", cells))))];
}

/** @param {Comparison} data */
function showComparison(data) {
  const colours = ["wrong", "suspicious", "better", "wrong", "better"];
  const opened = 3;
  document.title = `${data.title} – mirscope`;
  if (matchMedia("(prefers-color-scheme: dark)").matches)
    document.documentElement.dataset.theme = "dark";
  replace(byId("review"), el("h1", "", `A against B on ${data.title}`), el("p", "", data.summary),
    el("dl", "dim", el("dt", "", "A"), el("dd", "", data.a),
       el("dt", "", "B"), el("dd", "", data.b)),
    data.headlines.length > 0 && el("h2", "", "Findings and failures"),
    el("div", "", ...data.headlines.map(([kind, title, input, details], i) =>
      fill(el("details", ""), i < opened ? {open: ""} : {},
           [el("summary", "", el("span", colours[kind], title), el("span", "dim", ` in ${input}`)),
            el("pre", "", details)]))),
    ...(data.rows.length > 0 ? functionTable(data) : []),
    ...plainTable("Totals", ["where it differs", "A", "B", "worse", "better"], data.totals),
    ...plainTable("No result", ["input", "reason"], data.uncompared));
  document.body.dataset.ready = "yes";
}

unpackData().then(showComparison);
