// The search field: what it finds, where that is marked, and how many lines have it.
"use strict";

const searchBox = /** @type {HTMLInputElement} */ (fill(el("input", ""),
  {type: "search", placeholder: "Find  /", "aria-label": "Find in the listing"}, []));
const searchCount = fill(el("span", "dim small count"), {"aria-live": "polite"}, []);

/** The lines of the frame that hold the text, in either of their forms.
 * @type {Set<number>} */
let hits = new Set();

function findHits() {
  const wanted = searchBox.value.toLowerCase();
  const holds = (/** @type {Line} */ line) => line.texts.some((text) =>
    [false, true].some((exact) => plainText(text, exact).toLowerCase().includes(wanted)));
  hits = new Set(wanted ? scene.frame.lines.filter(holds).map((line) => line.index) : []);
}

function drawSearchCount() {
  const place = [...hits].indexOf(scene.picked);
  const count = place < 0 ? counted(hits.size, "line") : `${place + 1} of ${hits.size}`;
  replace(searchCount, searchBox.value && count);
  searchBox.classList.toggle("wrong", searchBox.value !== "" && hits.size === 0);
}

/** Gives the pieces of a line, one after another, with the matches in them marked.
 * @param {string} line @returns {(piece: string) => Child[]} */
function matchMarker(line) {
  const wanted = searchBox.value.toLowerCase();
  const lower = line.toLowerCase();
  const marked = new Array(line.length).fill(false);
  for (let at = wanted ? lower.indexOf(wanted) : -1; at >= 0; at = lower.indexOf(wanted, at + 1))
    marked.fill(true, at, at + wanted.length);
  let offset = 0;
  return (piece) => {
    const parts = [];
    for (let from = 0, to = 0; from < piece.length; from = to) {
      while (to < piece.length && marked[offset + to] === marked[offset + from]) ++to;
      const text = piece.slice(from, to);
      parts.push(marked[offset + from] ? el("mark", "", text) : text);
    }
    offset += piece.length;
    return parts;
  };
}
