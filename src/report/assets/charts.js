"use strict";
// Turns a chart of src/report/charts/chart.hpp into a Chart.js configuration. Undefined numbers arrive as null.

const OUR_COLOURS = ["#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#7a5c00"];
const OUR_SHAPES = ["circle", "triangle", "rect", "rectRounded", "circle", "triangle"];
const ROLE_STYLES = {
  published: { colour: "#d55e00", shape: "rectRot" },
  overall: { colour: "#1c2430", shape: "rect" },
  reference: { colour: "#7b8594", shape: "line" },
};
const BAND_COLOUR = "#e6ebf1";

Chart.defaults.font.family = getComputedStyle(document.body).fontFamily;
Chart.defaults.font.size = 11;
Chart.defaults.color = "#3d4754";
Chart.defaults.locale = "en-US";

const shortNumber = (value, digits = 4) => String(Number(value.toPrecision(digits)));
const clipped = (text, most) => (text.length > most ? text.slice(0, most - 1) + "…" : text);
const isSideways = (spec) => spec.y.categories.length > 0;
const hasMark = (spec, mark) => spec.series.some((series) => series.mark === mark);

function plotHeight(spec) {
  if (!isSideways(spec)) return hasMark(spec, "guide") && spec.series.length > 2 ? 400 : 270; // Lines crowd a guide.
  const rowHeight = hasMark(spec, "tiles") ? 30 : Math.max(26, 9 * spec.series.length);
  return Math.min(720, Math.max(170, 90 + rowHeight * spec.y.categories.length));
}

function datasetOf(spec, series) {
  const ours = spec.series.filter((other) => other.role === "ours");
  const turn = ours.indexOf(series);
  const { colour, shape } = ROLE_STYLES[series.role] ?? { colour: OUR_COLOURS[turn], shape: OUR_SHAPES[turn] };
  // Series that share a category stand a little apart, so that their whiskers do not hide each other.
  const shift = isSideways(spec) && turn >= 0 ? (0.7 * (turn - (ours.length - 1) / 2)) / (ours.length + 1) : 0;
  const many = series.x.length > 60;
  const drawsPoints = ["dots", "line"].includes(series.mark) && series.role !== "reference";
  const hollow = series.role === "published" && drawsPoints;
  const fill = series.mark === "band" ? BAND_COLOUR : series.mark === "bars" ? "#5aa3cc" : many ? colour + "99" : colour;
  return {
    series,
    label: clipped(series.name, 40),
    data: series.y.map((y, point) => ({ x: series.x[point], y: y === null ? null : y + shift })),
    showLine: ["line", "guide"].includes(series.mark),
    borderColor: colour,
    backgroundColor: hollow ? "transparent" : fill,
    borderWidth: many ? 1 : 1.6,
    borderDash: series.mark === "guide" ? [5, 4] : [],
    pointStyle: { rule: "line", band: "rect", bars: "rect", box: "rect" }[series.mark] ?? shape,
    pointRadius: !drawsPoints ? 0 : hollow ? (series.x.length > 12 ? 4 : 6) : many ? 2 : series.x.length > 12 ? 2.5 : 3.5,
    pointBorderWidth: series.mark === "band" || series.mark === "bars" || (many && drawsPoints) ? 0 : 1.6,
    pointHitRadius: 6,
    order: series.role === "published" ? -1 : 0,
    clip: false,
  };
}

/** Half the width of a bar; a lone bar has none in the data's units. */
const halfBar = (series) => (series.x.length > 1 ? (series.x[1] - series.x[0]) / 2 : 0);

/** The numbers that a scale must cover, with those that Chart.js does not draw itself. */
function coveredBy(spec, name) {
  const alongIntervals = (series) => (series.mark === "band" || isSideways(spec) ? "x" : "y") === name;
  return spec.series
    .flatMap((series) => [
      ...series[name],
      ...(alongIntervals(series) ? [...series.low, ...series.high] : []),
      ...(series.mark !== "bars" ? [] : name === "y" ? [0] : [series.x[0] - halfBar(series), series.x.at(-1) + halfBar(series)]),
    ])
    .filter(Number.isFinite);
}

function scaleOf(spec, name, compact) {
  const { label, categories, logarithmic } = spec[name];
  const scale = {
    type: logarithmic ? "logarithmic" : "linear",
    title: { display: label !== "" && !(compact && name === "x"), text: clipped(label, 48), padding: 2 },
    grid: { color: "#edf0f4", borderColor: "#aab2bd", tickLength: 4, display: !hasMark(spec, "tiles") },
    ticks: { padding: 3, maxRotation: 0, maxTicksLimit: compact ? 6 : 9, callback: (value) => shortNumber(value, 7) },
  };
  if (categories.length > 0) {
    return {
      ...scale,
      min: -0.5,
      max: categories.length - 0.5,
      reverse: name === "y",
      afterBuildTicks: (axis) => (axis.ticks = categories.map((_, value) => ({ value }))),
      ticks: {
        autoSkip: name === "x",
        callback(value) {
          return clipped(categories[value] ?? "", Math.max(12, Math.floor(this.chart.width / 16)));
        },
      },
    };
  }
  const covered = coveredBy(spec, name);
  if (covered.length === 0) return scale;
  const least = covered.reduce((a, b) => Math.min(a, b));
  const most = covered.reduce((a, b) => Math.max(a, b));
  if (logarithmic) {
    scale.ticks.callback = (value) => (/^1e/.test(value.toExponential(0)) ? shortNumber(value) : null);
    return { ...scale, min: least / 1.3, max: most * 1.3, ticks: { ...scale.ticks, maxTicksLimit: 100 } };
  }
  const whole = spec.series.every((series) => series[name].every(Number.isInteger)) &&
    (hasMark(spec, "bars") ? name === "y" || most - least >= 1 || most === least : covered.every(Number.isInteger));
  if (whole) scale.ticks.precision = 0;
  const flat = most - least <= 1e-9 * Math.abs(most);
  const room = flat ? (whole ? 1 : Math.abs(most) * 0.05 || 1) : (most - least) * 0.05;
  const fromZero = name === "y" && hasMark(spec, "bars");
  return { ...scale, min: fromZero ? 0 : least - room, max: most + room, ticks: { ...scale.ticks, includeBounds: false } };
}

function stroke(context, colour, width, [x0, y0], [x1, y1]) {
  Object.assign(context, { strokeStyle: colour, lineWidth: width });
  context.beginPath();
  context.moveTo(x0, y0);
  context.lineTo(x1, y1);
  context.stroke();
}

/** The marks that Chart.js lacks. Each gets the chart, a dataset, and the map from data to pixels. */
const PAINTERS = {
  band({ ctx, chartArea: area }, { series }, at) {
    const left = series.low[0] === null ? area.left : at(series.low[0], 0)[0];
    const right = series.high[0] === null ? area.right : at(series.high[0], 0)[0];
    ctx.fillStyle = BAND_COLOUR;
    ctx.fillRect(left, area.top, right - left, area.bottom - area.top);
  },
  bars({ ctx }, { series, backgroundColor }, at) {
    const width = Math.min(40, Math.max(at(2 * halfBar(series), 0)[0] - at(0, 0)[0] - 1, 3));
    ctx.fillStyle = backgroundColor;
    series.x.forEach((x, point) => {
      const [centre, top] = at(x, series.y[point]);
      const drawn = series.x.length > 1 ? width : 16;
      const height = series.y[point] > 0 ? Math.max(1.5, at(x, 0)[1] - top) : 0;
      ctx.fillRect(centre - drawn / 2, at(x, 0)[1] - height, drawn, height);
    });
  },
  tiles({ ctx, scales }, { series }, at, spec) {
    // Shaded by rank, so that one cell that blew up does not leave the others all alike.
    const levels = [...new Set(series.value)].sort((a, b) => (spec.lowerIsDarker ? b - a : a - b));
    const width = scales.x.width / spec.x.categories.length;
    const height = scales.y.height / spec.y.categories.length;
    Object.assign(ctx, { textAlign: "center", textBaseline: "middle", font: `11px ${Chart.defaults.font.family}` });
    series.value.forEach((value, point) => {
      const [x, y] = at(series.x[point], series.y[point]);
      const depth = levels.indexOf(value) / Math.max(1, levels.length - 1);
      ctx.fillStyle = `hsl(204, 75%, ${95 - 70 * depth}%)`;
      ctx.fillRect(x - width / 2 + 0.5, y - height / 2 + 0.5, width - 1, height - 1);
      ctx.fillStyle = depth > 0.68 ? "#fff" : "#000";
      const text = value === null ? "" : shortNumber(value);
      if (ctx.measureText(text).width < width - 4 && height > 12) ctx.fillText(text, x, y);
    });
  },
  intervals({ ctx }, { series, data, borderColor }, at, spec) {
    data.forEach(({ x, y }, point) => {
      const ends = [series.low[point], series.high[point]];
      if (!ends.every(Number.isFinite)) return;
      const [from, to] = ends.map((end) => (isSideways(spec) ? at(end, y) : at(x, end)));
      stroke(ctx, series.mark === "box" ? "#8fc1de" : borderColor, series.mark === "box" ? 12 : 1.2, from, to);
      const [across, down] = at(x, y);
      if (series.mark === "box") stroke(ctx, borderColor, 2.5, [across, down - 8], [across, down + 8]);
    });
  },
  rule({ ctx, chartArea: area }, { series, borderColor }, at) {
    const [x] = at(series.x[0], 0);
    stroke(ctx, borderColor, series.role === "published" ? 2.5 : 1.5, [x, area.top], [x, area.bottom]);
  },
};

function paintMarks(chart, spec) {
  const at = (x, y) => [chart.scales.x.getPixelForValue(x), chart.scales.y.getPixelForValue(y)];
  chart.ctx.save();
  for (const [mark, paint] of Object.entries(PAINTERS)) {
    chart.data.datasets.forEach((dataset, index) => {
      const applies = mark === "intervals" || dataset.series.mark === mark;
      if (applies && chart.isDatasetVisible(index)) paint(chart, dataset, at, spec);
    });
  }
  chart.ctx.restore();
}

function tooltipOf(spec, { dataset: { series }, dataIndex: point }) {
  const shown = (name) => spec[name].categories[series[name][point]] ?? shortNumber(series[name][point]);
  const value = Number.isFinite(series.value[point]) ? `: ${shortNumber(series.value[point])}` : "";
  const interval = Number.isFinite(series.low[point]) ? ` (${shortNumber(series.low[point])} to ${shortNumber(series.high[point])})` : "";
  return `${series.name}: ${(isSideways(spec) ? ["y", "x"] : ["x", "y"]).map(shown).join(", ")}${value}${interval}`;
}

/** `compact` is for a verdict's card, whose text names the metric. */
function chartConfiguration(spec, compact) {
  return {
    type: "scatter",
    data: { datasets: spec.series.map((series) => datasetOf(spec, series)) },
    plugins: [{ beforeDatasetsDraw: (chart) => paintMarks(chart, spec) }],
    options: {
      animation: false,
      maintainAspectRatio: false,
      devicePixelRatio: Math.max(2, window.devicePixelRatio), // Sharp on paper too.
      scales: { x: scaleOf(spec, "x", compact), y: scaleOf(spec, "y", compact) },
      plugins: {
        legend: {
          display: spec.series.length > 1,
          position: "bottom",
          labels: { usePointStyle: true, boxWidth: 7, boxHeight: 7, padding: compact ? 7 : 10, sort: (a, b) => a.datasetIndex - b.datasetIndex },
        },
        tooltip: { callbacks: { title: () => "", label: (item) => tooltipOf(spec, item) } },
      },
    },
  };
}
