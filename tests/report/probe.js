// Appended to a copy of a report by page_test.cpp: uses the page as a reader would, and logs what it finds.
const found = { blank: [], titles: [], csv: [], images: 0, boldElements: document.querySelectorAll("b").length };

// Only a chart's marks have colour; its axes, grid and text are grey.
function hasColour(canvas) {
  const { left, top, width, height } = Chart.getChart(canvas).chartArea;
  const scale = canvas.width / canvas.clientWidth;
  const { data } = canvas.getContext("2d").getImageData(left * scale, top * scale, width * scale, height * scale);
  for (let at = 0; at < data.length; at += 4) {
    if (data[at + 3] > 100 && Math.abs(data[at] - data[at + 2]) > 80) return true;
  }
  return false;
}

HTMLAnchorElement.prototype.click = function () {
  if (this.download.endsWith(".csv")) found.csv.push(decodeURIComponent(this.href.split(",")[1]));
  if (this.download.endsWith(".png") && this.href.length > 10000) found.images += 1;
};

for (const figure of document.querySelectorAll("figure")) {
  const canvas = figure.querySelector("canvas");
  found.titles.push(canvas.ariaLabel);
  if (!hasColour(canvas)) found.blank.push(canvas.ariaLabel);
  figure.querySelector("button:last-child").click();
}
document.querySelector("figure button").click();

const sorted = document.querySelector("table.sortable");
sorted.querySelector("th.n button").click();
sorted.querySelector("th.n button").click();
found.descending = [...sorted.tBodies[0].rows].map((row) => row.cells[0].textContent).join(" ");
found.heading = document.querySelector("h1").textContent;
found.requests = performance.getEntriesByType("resource").length;
found.overflows = document.documentElement.scrollWidth > window.innerWidth;
console.log(`FOUND ${JSON.stringify(found)} END`);
