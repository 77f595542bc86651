"use strict";
const list = document.querySelector(".entries");
const entries = [...list.querySelectorAll(".entry")];
const [search, filter, tally] = document.querySelector(".controls").children;
const headings = [...document.querySelectorAll(".heading button")];
const folded = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();

function showMatches() {
  const wanted = folded(search.value.trim());
  for (const entry of entries) {
    entry.hidden = !entry.matches(filter.value) || !folded(entry.dataset.names).includes(wanted);
  }
  const shown = entries.filter((entry) => !entry.hidden).length;
  tally.textContent = shown < entries.length ? `${shown} of ${entries.length}` : "";
}

function sortBy(column) {
  const cell = (entry) => entry.firstElementChild.children[column].textContent;
  const number = (entry) => Number(cell(entry).replaceAll(",", ""));
  const order = column ? (a, b) => number(b) - number(a) : (a, b) => cell(a).localeCompare(cell(b));
  for (const entry of [...entries].sort(order)) list.append(entry);
  headings.forEach((heading, index) => heading.setAttribute("aria-pressed", index === column));
}

function reveal(hash) {
  const entry = document.getElementById(hash.slice(1));
  if (!entry) return;
  if (entry.hidden) {
    [search.value, filter.selectedIndex] = ["", 0];
    showMatches();
  }
  entry.open = true;
  entry.scrollIntoView();
}

search.parentElement.hidden = false;
search.addEventListener("input", showMatches);
filter.addEventListener("change", showMatches);
headings.forEach((heading, column) => heading.addEventListener("click", () => sortBy(column)));
list.addEventListener("click", (event) => event.target.hash && reveal(event.target.hash));
reveal(location.hash);
