"use strict";
// Draws the page's charts, offers them for download, and makes its tables sortable.

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/** The chart alone, with its title, on white, at three times the screen's resolution. */
function chartImage(spec, title) {
  const canvas = element("canvas", { width: 720, height: plotHeight(spec) + 130 });
  const configuration = chartConfiguration(spec, false);
  Object.assign(configuration.options, { responsive: false, devicePixelRatio: 3, layout: { padding: 12 } });
  configuration.options.plugins.title = { display: true, text: title, font: { size: 14 } };
  configuration.plugins.push({
    beforeDraw({ ctx, width, height }) {
      ctx.fillStyle = "#fff";
      ctx.fillRect(0, 0, width, height);
    },
  });
  const chart = new Chart(canvas, configuration);
  const address = chart.toBase64Image();
  chart.destroy();
  return address;
}

function showChart(figure, spec) {
  const article = figure.closest("article");
  const synthetic = article.querySelector(".warning") ? " (synthetic data)" : "";
  const title = `${article.querySelector("h1").textContent}${synthetic}: ${spec.title}`;
  const fileName = title.replace(/[^\p{L}\p{N}]+/gu, "-").replace(/^-|-$/g, "").slice(0, 80);
  const download = (format, address) =>
    element("button", {
      title: `Download as ${format}`,
      onclick: () => element("a", { download: `${fileName}.${format.toLowerCase()}`, href: address() }).click(),
    }, format);
  const downloads = element("span", { className: "downloads" },
    download("PNG", () => chartImage(spec, title)),
    download("CSV", () => "data:text/csv;charset=utf-8," + encodeURIComponent(spec.csv)));

  const compact = figure.closest(".card") !== null;
  const canvas = element("canvas", { role: "img", ariaLabel: spec.title });
  const plot = element("div", { className: "plot" }, canvas);
  plot.style.height = `${compact ? 156 : plotHeight(spec)}px`;
  if (compact) {
    figure.append(plot, downloads);
  } else {
    figure.querySelector("h3").after(plot);
    figure.prepend(downloads);
  }
  figure.classList.add("drawn");
  return () => new Chart(canvas, chartConfiguration(spec, compact));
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

// All are placed before any is drawn, so that the page is laid out once.
const chartSpecs = JSON.parse(document.getElementById("chart-data").textContent);
[...document.querySelectorAll("figure[data-chart]")]
  .map((figure) => showChart(figure, chartSpecs[figure.dataset.chart]))
  .forEach((draw) => draw());
