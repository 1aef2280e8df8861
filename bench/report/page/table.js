// Shows the rows that table.c wrote, a page at a time. Text is only ever set as text.
"use strict";

const PAGE = 40;
const GROUP_COLUMNS = ["device", "type", "op", "data", "segment", "mode", "shape", "axes", "strides", "keys", "attrs"];

function readRows({ groups, words }) {
  const rows = [];
  const outcomes = words.map((word) => word.split("\t"));
  for (const group of groups) {
    const shared = Object.fromEntries(GROUP_COLUMNS.map((key, i) => [key, words[group[i]]]));
    const [offset, ...sizes] = group.slice(GROUP_COLUMNS.length);
    for (const [n, bytes, baseline, ceiling, ...cells] of sizes) {
      for (let i = 0; i < cells.length; i += 4) {
        const [status, launch, repeatable, ...note] = outcomes[cells[i + 1]];
        const time = cells[i + 2];
        const perTime = (value) => (value && time && bytes !== null ? value / time : null);
        rows.push({
          offset, n, status, launch, repeatable, time,
          strategy: words[cells[i]],
          bandwidth: perTime(bytes / 1000),
          speedup: perTime(baseline),
          share: perTime(ceiling),
          error: cells[i + 3],
          note: note.join(" "),
          ...shared,
        });
      }
    }
  }
  return rows;
}

function countText(count) {
  const suffixes = ["", " Ki", " Mi", " Gi", " Ti"];
  let scale = 0;
  for (; count !== 0 && count % 1024 === 0 && scale < 4; scale++) count /= 1024;
  return count + suffixes[scale];
}

const digits = (value) => (value >= 1000 ? value.toFixed(0) : value.toPrecision(3));

// A column with `show` holds numbers. One with `filter` is left out if all its cells are alike.
const COLUMNS = [
  { key: "strategy", title: "Strategy", filter: true, always: true },
  { key: "device", title: "Device", filter: true },
  { key: "type", title: "Type", filter: true },
  { key: "op", title: "Op", filter: true },
  { key: "data", title: "Data", filter: true },
  { key: "shape", title: "Shape", filter: true },
  { key: "axes", title: "Axes", filter: true },
  { key: "strides", title: "Strides", filter: true },
  { key: "segment", title: "Rows", filter: true },
  { key: "keys", title: "Keys", filter: true },
  { key: "attrs", title: "Attributes", filter: true },
  { key: "offset", title: "Offset", filter: true, show: String },
  { key: "n", title: "Elements", filter: true, always: true, show: countText },
  { key: "mode", title: "Mode", filter: true },
  { key: "launch", title: "Launch", filter: true },
  { key: "status", title: "Status", filter: true, always: true },
  { key: "time", title: "Time (µs)", show: digits },
  { key: "bandwidth", title: "GB/s", show: digits },
  { key: "speedup", title: "Speed-up", show: (ratio) => digits(ratio) + "×" },
  { key: "share", title: "Ceiling", show: (share) => (100 * share).toFixed(1) + "%" },
  { key: "error", title: "ULP", show: String },
  { key: "repeatable", title: "Repeats" },
  { key: "note", title: "Note" },
];

const byId = (id) => document.getElementById(id);
const collator = new Intl.Collator("en", { numeric: true });
const isEmpty = (value) => value === null || value === "";
const cellText = (column, value) => (isEmpty(value) ? "" : (column.show ?? String)(value));
const order = (column, a, b) => (a === b ? 0 : column.show ? a - b : collator.compare(a, b));

function add(parent, tag, properties = {}) {
  return parent.appendChild(Object.assign(document.createElement(tag), properties));
}

const rows = readRows(JSON.parse(byId("table-rows").textContent));
for (const column of COLUMNS.filter((column) => column.filter)) {
  const values = new Set(rows.map((row) => row[column.key]));
  column.values = [...values].sort((a, b) => order(column, a, b));
}
const columns = COLUMNS.filter((column) => !column.filter || column.always || column.values.length > 1);
const search = add(add(byId("filters"), "label", { textContent: "Search" }), "input", { type: "search" });
let matches = rows;
let shown = PAGE;

function draw() {
  const body = byId("results").tBodies[0];
  body.replaceChildren();
  for (const row of matches.slice(0, shown)) {
    const line = add(body, "tr");
    const failed = !["ok", "inaccurate", "skipped", "limit"].includes(row.status);
    for (const column of columns) {
      const className = column.show ? "number" : failed && column.key === "status" ? "bad" : "";
      add(line, "td", { textContent: cellText(column, row[column.key]), className });
    }
  }
  byId("count").textContent =
    `${matches.length} of ${rows.length} rows match` + (matches.length > shown ? `; the first ${shown} are shown.` : ".");
  byId("more").hidden = matches.length <= shown;
}

function filter() {
  const chosen = columns.filter((column) => column.select?.selectedIndex > 0);
  const wanted = chosen.map((column) => column.values[column.select.selectedIndex - 1]);
  const terms = search.value.toLowerCase().split(/\s+/).filter(Boolean);
  const searched = columns.filter((column) => !column.show);
  const has = (row, term) => searched.some((column) => row[column.key].toLowerCase().includes(term));
  matches = rows.filter(
    (row) => chosen.every((column, i) => row[column.key] === wanted[i]) && terms.every((term) => has(row, term)),
  );
  shown = PAGE;
  draw();
}

// Empty cells come last in both directions, and equal ones keep their order.
function sort(column) {
  const sign = column.heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
  columns.forEach((other) => other.heading.removeAttribute("aria-sort"));
  column.heading.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
  const { key } = column;
  rows.sort((a, b) => isEmpty(a[key]) - isEmpty(b[key]) || sign * order(column, a[key], b[key]));
  filter();
}

for (const column of columns) {
  column.heading = add(byId("results").tHead.rows[0], "th", { className: column.show ? "number" : "" });
  add(column.heading, "button", { textContent: column.title, onclick: () => sort(column) });
  if (column.values?.length > 1) {
    const label = add(byId("filters"), "label", { textContent: column.title });
    column.select = add(label, "select", { name: column.key, onchange: filter });
    for (const text of ["all", ...column.values.map((value) => cellText(column, value) || "none")]) {
      add(column.select, "option", { textContent: text });
    }
  }
}
search.oninput = filter;
byId("more").onclick = () => {
  shown += 5 * PAGE;
  draw();
};
draw();
