"use strict";
// Offers the page's charts for download, and makes its tables sortable.

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

const dataAddress = (type, text) => `data:${type};charset=utf-8,${encodeURIComponent(text)}`;
const svgAddress = (svg) => dataAddress("image/svg+xml", new XMLSerializer().serializeToString(svg));

/** On white, at four times its size. */
async function pngAddress(svg) {
  const image = element("img", { src: svgAddress(svg) });
  await new Promise((loaded) => (image.onload = loaded));
  const canvas = element("canvas", { width: 4 * image.width, height: 4 * image.height });
  const context = Object.assign(canvas.getContext("2d"), { fillStyle: "#fff" });
  context.fillRect(0, 0, canvas.width, canvas.height);
  context.drawImage(image, 0, 0, canvas.width, canvas.height);
  return canvas.toDataURL();
}

function offerDownloads(figure) {
  const svg = figure.querySelector("svg");
  const title = `${figure.closest("article").querySelector("h1").textContent} ${svg.querySelector("title").textContent}`;
  const fileName = title.replace(/[^\p{L}\p{N}]+/gu, "-").replace(/^-|-$/g, "").slice(0, 80);
  const download = (format, address) =>
    element("button", {
      title: `Download as ${format}`,
      onclick: async () => element("a", { download: `${fileName}.${format.toLowerCase()}`, href: await address() }).click(),
    }, format);
  svg.after(element("span", { className: "downloads" },
    download("SVG", () => svgAddress(svg)),
    download("PNG", () => pngAddress(svg)),
    download("CSV", () => dataAddress("text/csv", figure.dataset.csv))));
}

function sortRows(table, heading) {
  const direction = heading.ariaSort === "ascending" ? -1 : 1;
  for (const other of heading.parentNode.cells) other.ariaSort = null;
  heading.ariaSort = direction > 0 ? "ascending" : "descending";
  const keyed = [...table.tBodies[0].rows].map((row) => {
    const cell = row.cells[heading.cellIndex];
    return { row, text: cell.textContent, number: Number(cell.dataset.value ?? cell.textContent) };
  });
  // Empty entries stay last, whichever the direction.
  keyed.sort((a, b) => (a.text === "") - (b.text === "") ||
    direction * (a.number - b.number || a.text.localeCompare(b.text, "en", { numeric: true })));
  table.tBodies[0].append(...keyed.map(({ row }) => row));
}

for (const table of document.querySelectorAll("table.sortable")) {
  for (const heading of table.tHead.rows[0].cells) {
    // A long key may break after its dots.
    const parts = heading.textContent.split(/(?<=\.)/).flatMap((part) => [part, element("wbr", {})]);
    heading.replaceChildren(element("button", { title: "Sort", onclick: () => sortRows(table, heading) }, ...parts));
  }
}

document.querySelectorAll("figure").forEach(offerDownloads);
