"use strict";
const byId = (id) => document.getElementById(id);
const filters = byId("filters");
const chips = [...filters.querySelectorAll(".chips button")];
const sequences = [...byId("sequences").children];

// Searching skips artifacts: a page's DOM would match almost any word.
const searchTexts = new Map();
function searchText(sequence) {
  if (!searchTexts.has(sequence)) {
    const parts = sequence.querySelectorAll(".name, .failure, .notice, .what code");
    const texts = [sequence.dataset.path, sequence.dataset.tags, ...Array.from(parts, (part) => part.textContent)];
    searchTexts.set(sequence, texts.join("\n").toLowerCase());
  }
  return searchTexts.get(sequence);
}

function applyFilters() {
  const wanted = chips.find((chip) => chip.getAttribute("aria-pressed") === "true").value;
  const tag = byId("tag").value;
  const folder = byId("folder").value;
  const words = byId("search").value.toLowerCase().split(/\s+/).filter(Boolean);
  let shown = 0;
  for (const sequence of sequences) {
    const { standing, verdict, tags, path } = sequence.dataset;
    const matches =
      (!wanted || wanted === standing || (wanted === verdict && standing === "failed")) &&
      (!tag || (tag === "no tags" ? !tags : tags.split(" ").includes(tag))) &&
      path.startsWith(folder) &&
      words.every((word) => searchText(sequence).includes(word));
    sequence.hidden = !matches;
    if (matches) shown++;
  }
  byId("shown").textContent = `${shown} of ${sequences.length} shown`;
  byId("nothing").hidden = shown > 0;
}

function choose(chosen) {
  for (const chip of chips) chip.setAttribute("aria-pressed", chip === chosen);
  applyFilters();
}

for (const chip of chips) chip.addEventListener("click", () => choose(chip));
filters.addEventListener("input", applyFilters);
filters.addEventListener("submit", (event) => event.preventDefault());
byId("clear").addEventListener("click", () => {
  filters.reset();
  choose(chips[0]);
});
filters.hidden = false;

// The viewer steps through the pictures of one sequence.
const viewer = byId("viewer");
let pictures = [];
let current = 0;
function view(index) {
  if (!pictures[index]) return;
  current = index;
  const { src, alt } = pictures[index];
  Object.assign(byId("viewer-image"), { src, alt });
  byId("viewer-caption").textContent = `${alt} (${index + 1} of ${pictures.length})`;
  byId("viewer-previous").disabled = index === 0;
  byId("viewer-next").disabled = index === pictures.length - 1;
}

byId("sequences").addEventListener("click", (event) => {
  const button = event.target.closest(".zoom");
  if (!button) return;
  pictures = [...button.closest(".sequence").querySelectorAll(".zoom img")];
  view(pictures.indexOf(button.firstElementChild));
  viewer.showModal();
});
byId("viewer-previous").addEventListener("click", () => view(current - 1));
byId("viewer-next").addEventListener("click", () => view(current + 1));
viewer.addEventListener("click", (event) => {
  if (event.target === viewer) viewer.close();
});
document.addEventListener("keydown", (event) => {
  const move = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  if (viewer.open && move) view(current + move);
});

// report.html#shop/checkout.json opens that sequence.
function openLinked() {
  const path = new URLSearchParams("path=" + location.hash.slice(1).replace(/[+&]/g, encodeURIComponent)).get("path");
  const linked = sequences.find((sequence) => sequence.dataset.path === path);
  if (!linked) return;
  linked.open = true;
  linked.scrollIntoView();
}
addEventListener("hashchange", openLinked);
openLinked();
