// Appended to a copy of a report by page_test.cpp: uses the page as a reader would, and logs what it finds.
const found = { blank: [], titles: [], csv: [], images: 0, boldElements: document.querySelectorAll("b").length };

// Only a chart's marks have colour; its axes, grid and text are grey.
function hasColour(svg) {
  return [...svg.querySelectorAll(".marks :is(rect, circle, polygon, polyline)")].some((mark) => {
    const { fill, stroke } = getComputedStyle(mark);
    const { width, height } = mark.getBBox();
    const [red, , blue] = (fill === "none" ? stroke : fill).match(/\d+/g);
    return width + height > 0 && Math.abs(red - blue) > 80;
  });
}

HTMLAnchorElement.prototype.click = function () {
  if (this.download.endsWith(".csv")) found.csv.push(decodeURIComponent(this.href.split(",")[1]));
  if (this.download.endsWith(".svg") && this.href.includes("polyline")) found.images += 1;
  if (this.download.endsWith(".png")) {  // The last to be ready.
    if (this.href.length > 10000) found.images += 1;
    console.log(`FOUND ${JSON.stringify(found)} END`);
  }
};

for (const figure of document.querySelectorAll("figure")) {
  const title = figure.querySelector("svg > title").textContent;
  found.titles.push(title);
  if (!hasColour(figure.querySelector("svg"))) found.blank.push(title);
  figure.querySelector("button:last-child").click();
}
document.querySelector("figure").querySelectorAll("button:not(:last-child)").forEach((button) => button.click());

const sorted = document.querySelector("table.sortable");
sorted.querySelector("th.n button").click();
sorted.querySelector("th.n button").click();
found.descending = [...sorted.tBodies[0].rows].map((row) => row.cells[0].textContent).join(" ");
found.heading = document.querySelector("h1").textContent;
found.requests = performance.getEntriesByType("resource").length;
found.overflows = document.documentElement.scrollWidth > window.innerWidth;
