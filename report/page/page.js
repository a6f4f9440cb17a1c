// Draws the data that page.cpp embeds. All text goes in as text nodes, never as markup.
"use strict";

const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const violation = data.violation;

const [EDEN, FROM, TO, OLD] = [0, 1, 2, 3];
const spaceClasses = ["eden", "from", "to", "old"];
const spaceTitles = ["Eden", "from-space", "to-space", data.hasSpaces ? "old" : "heap"];
const tones = ["plain", "step", "minor", "full", "young", "old", "alarm"];

const start = {
  step: 0, line: 0, heading: "Before the first step", story: [],
  heap: { used: [0, 0, 0, data.resident], threshold: data.threshold, full: 0, boxes: [] },
};
const frames = [start, ...data.frames];
const frameUpTo = (step) => Math.max(0, frames.findLastIndex((frame) => frame.step <= step));
let current = 0;

// A subject with no spaces gives no sizes either. Its scale is the most objects that it held.
const sizeOf = (boxes) => boxes.reduce((sum, box) => sum + box.size, 0);
const capacities = data.hasSpaces ? data.capacities : [0, 0, 0, Math.max(
  1, ...data.columns.map((column) => column[2][OLD]), ...frames.map((each) => sizeOf(each.heap.boxes)))];

function element(tag, className, ...children) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  node.append(...children);
  return node;
}

function shape(tag, attributes, ...children) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}

const grouped = (number) => number.toLocaleString("en-US");
const counted = (number, noun) => `${grouped(number)} ${noun}${number === 1 ? "" : "s"}`;
const percent = (part, whole) => `${(100 * part) / whole}%`;

function rounded(bytes) {
  const power = [3, 2, 1, 0].find((each) => bytes >= 1024 ** each) ?? 0;
  return `${Number((bytes / 1024 ** power).toFixed(1))}${["", "K", "M", "G"][power]}`;
}

function row(className, label, text) {
  return element("div", `row ${className}`, element("b", "", label), element("span", "", text));
}

// What stays the same from step to step.

function drawHeader() {
  document.title = `${data.title} - Tenure`;
  byId("title").textContent = data.title;
  byId("intro").textContent =
    data.intro.slice(0, 2).map(([, , label, text]) => `${label}: ${text}`).join("  \u00b7  ");
  byId("verdict").textContent = violation ? "FAILED" : "PASSED";
  byId("verdict").hidden = !violation && !data.subject;
  byId("left-out").hidden = data.frames.length === data.steps;
  byId("left-out").textContent =
    `The timeline covers all ${grouped(data.steps)} steps, and ${data.frames.length} of them can be ` +
    `viewed: the first, those up to the ${violation ? "violation" : "end"}, and a sample of the ` +
    "collections. The rest are left out.";
  if (!violation) return;
  byId("verdict").className = "failed";
  byId("violation").hidden = byId("violation-key").hidden = false;
  for (const text of violation.rows) {
    const [, label, rest] = text.match(/^([a-z]*) *(.*)$/s);
    byId("violation").append(row(label, label, rest));
  }
}

function columnOf(step) {
  const index = data.columns.findIndex(([last]) => last >= step);
  return index < 0 ? data.columns.length - 1 : index;
}

function drawTimeline() {
  const [top, pitch, gap] = [10, 36, 3];
  const lanes = data.hasSpaces ? [EDEN, FROM, OLD] : [OLD];
  const height = top + lanes.length * pitch;
  const width = Math.max(1, data.columns.length);
  const svg = byId("lanes");
  svg.setAttribute("viewBox", `0 0 ${width} ${height}`);
  lanes.forEach((space, lane) => {
    const floor = top + (lane + 1) * pitch;
    const area = (className, field) => {
      const level = (column) => Math.min(1, column[field][space] / capacities[space]);
      const edge = data.columns.map((column, x) => `V${floor - (pitch - gap) * level(column)}H${x + 1}`);
      return shape("path", { class: className, d: `M0 ${floor}${edge.join("")}V${floor}Z` });
    };
    svg.append(shape("g", { class: spaceClasses[space] },
      shape("rect", { class: "ground", y: floor - pitch + gap, width, height: pitch - gap }),
      area("most", 2), area("least", 1)));
    const title = space === FROM ? "survivor" : spaceTitles[space];
    byId("lane-names").append(element("div", spaceClasses[space],
      data.hasSpaces ? `${title} ${rounded(capacities[space])}` : `up to ${counted(capacities[space], "object")}`));
  });
  data.columns.forEach(([, , , collection], x) => {
    if (!collection) return;
    svg.append(shape("rect", { class: collection === 2 ? "full" : "minor", x: x + 0.05, y: 2, width: 0.9, height: 7 }));
  });
  if (violation?.step) svg.append(shape("rect", { class: "broken", x: columnOf(violation.step), width: 1, height }));
  svg.append(shape("rect", { id: "cursor", height }));
  svg.addEventListener("click", (event) => {
    const area = svg.getBoundingClientRect();
    const column = data.columns[Math.floor(((event.clientX - area.left) / area.width) * width)];
    if (column) show(frameUpTo(column[0]));
  });
}

function drawSource() {
  let previous = 0;
  const mentionGap = (next) => {
    if (next === previous + 1) return;
    const text = `\u2026 ${counted(next - previous - 1, "line")} left out`;
    byId("source").append(element("div", "gap", element("b"), element("span", "", text)));
  };
  for (const [number, text] of data.source.lines) {
    mentionGap(number);
    previous = number;
    const node = element("div", /^\s*(#|\/\/)/.test(text) ? "comment" : "",
      element("b", "", number), element("span", "", text));
    node.id = `line-${number}`;
    node.title = text;
    node.classList.toggle("broken", number === violation?.line);
    const runs = frames.flatMap((frame, index) => (frame.line === number ? [index] : []));
    if (runs.length > 0) {
      node.classList.add("runs");
      node.addEventListener("click", () => show(runs.find((index) => index > current) ?? runs[0]));
    }
    byId("source").append(node);
  }
  mentionGap(data.source.count + 1);
}

// One step.

function wordsFor(box) {
  if (box.number) {
    const dead = box.marks?.includes("dead") ? ["dead"] : [];
    return { className: box.marks ?? "", name: box.name, detail: [box.shape, ...dead, ...(box.traits ?? [])].join(", ") };
  }
  if (box.count) {
    return { className: "run", name: counted(box.count, "object"), detail: data.hasSpaces ? rounded(box.size) : "" };
  }
  return { className: "filler", name: box.filler ?? (box.space === OLD ? "dead wood" : "unused"), detail: rounded(box.size) };
}

function drawSpace(space, side, other, chips) {
  const boxes = side.boxes.filter((box) => box.space === space);
  const resident = space === OLD && data.hasSpaces ? data.resident : 0;
  // A subject does not say where its dead wood lies, so what it leaves unlisted is drawn last.
  const unlisted = side.used[space] - resident - sizeOf(boxes);
  if (resident) boxes.unshift({ filler: "resident", size: resident });
  if (unlisted > 0) boxes.push({ filler: "unlisted", size: unlisted });

  const bar = element("div", "bar");
  bar.style.width = `max(${percent(capacities[space], Math.max(...capacities))}, 8%)`;
  const list = element("div", "chips");
  let offset = 0;
  for (const box of boxes) {
    const { className, name, detail } = wordsFor(box);
    const isWide = box.size / Math.max(...capacities) > 0.018 * (name.length + 1);
    const block = element("div", className, isWide ? name : "");
    block.style.left = percent(offset, capacities[space]);
    block.style.width = percent(box.size, capacities[space]);
    const chip = element("div", `chip ${className}`, element("b", "", name),
      box.number && data.hasSpaces ? element("em", "", `age ${box.age}`) : "", element("small", "", detail));
    for (const node of [block, chip]) {
      node.title = box.number ? `#${box.number}` : name;
      if (data.hasSpaces) node.title += `: ${grouped(box.size)} bytes at offset ${grouped(offset)}`;
      node.onmouseenter = node.onmouseleave = (event) => {
        for (const each of [block, chip]) each.classList.toggle("pointed", event.type === "mouseenter");
      };
    }
    offset += box.size;
    bar.append(block);
    if (box.filler !== "resident") list.append(chip);
    chips.set(box, chip);
  }
  const used = data.hasSpaces
    ? `${grouped(side.used[space])} of ${rounded(capacities[space])}` : counted(side.used[space], "object");
  const differs = other && other.used[space] !== side.used[space];
  return element("div", `space ${spaceClasses[space]}`,
    element("h3", "", spaceTitles[space], element("span", differs ? "differs" : "", used)),
    data.hasSpaces ? bar : "", list);
}

// From the holder's edge to the target's: the start, and the rest of the path.
function route(from, to) {
  const [rises, falls] = [to.bottom < from.top, to.top > from.bottom];
  const isNext = !rises && !falls && to.left > from.right && to.left - from.right < 30;
  if (isNext) return [from.right, from.top + from.height / 2, `H${to.left}`];
  const [x1, y1] = [from.left + from.width / 2 + 8, rises ? from.top : from.bottom];
  const [x2, y2] = [to.left + to.width / 2 - 8, falls ? to.top : to.bottom];
  const pull = rises || falls ? 26 : 15;
  return [x1, y1, `C${x1} ${y1 + (rises ? -pull : pull)} ${x2} ${y2 + (falls ? -pull : pull)} ${x2} ${y2}`];
}

// A reference from old to young stands out, and a weak one is dashed.
function drawArrows(panel, side, chips) {
  const origin = panel.getBoundingClientRect();
  const svg = shape("svg", { class: "arrows" }, shape("marker",
    { id: "tip", viewBox: "0 0 8 8", refX: 7, refY: 4, markerWidth: 8, markerHeight: 8,
      markerUnits: "userSpaceOnUse", orient: "auto" },
    shape("path", { d: "M0 0L8 4L0 8Z" })));
  const place = (box) => {
    const { left, top, width, height } = chips.get(box).getBoundingClientRect();
    return new DOMRect(left - origin.left - panel.clientLeft, top - origin.top - panel.clientTop, width, height);
  };
  for (const box of side.boxes) {
    const refs = box.refs ?? [];
    for (const [nth, index] of [...refs, ...(box.weak ?? [])].entries()) {
      const target = side.boxes[index];
      const [x1, y1, curve] = route(place(box), place(target));
      const d = `M${x1} ${y1}${curve}`;
      const strong = box.space === OLD && target.space !== OLD ? "remembered" : "";
      const className = nth < refs.length ? strong : "weak";
      svg.append(shape("path", { class: className, d, "marker-end": "url(#tip)" }),
        shape("circle", { cx: x1, cy: y1, r: 2 }));
    }
  }
  panel.append(svg);
}

function sidePanel(title, side, other) {
  const fact = (key, text) => element("span", other && other[key] !== side[key] ? "differs" : "", text);
  const panel = element("section", "side", element("h2", "", title,
    data.hasSpaces ? fact("threshold", `threshold ${side.threshold}`) : "",
    data.hasSpaces || side.full ? fact("full", counted(side.full, "full collection")) : ""));
  const chips = new Map();
  for (const space of data.hasSpaces ? [EDEN, FROM, TO, OLD] : [OLD]) {
    if (space !== TO || side.used[TO] || other?.used[TO]) panel.append(drawSpace(space, side, other, chips));
  }
  return { panel, side, chips };
}

function drawSides(frame) {
  let panels;
  if (frame.subject) {
    panels = [sidePanel("The model", frame.heap, frame.subject), sidePanel(data.subject, frame.subject, frame.heap)];
  } else if (!data.hasReasons) {
    panels = [sidePanel(data.subject, frame.heap)];
  } else {
    const agrees = data.subject && !frame.disputed;
    panels = [sidePanel(agrees ? `${data.subject}, as the model expects` : "The model", frame.heap)];
  }
  byId("sides").replaceChildren(...panels.map(({ panel }) => panel));
  for (const { panel, side, chips } of panels) drawArrows(panel, side, chips);
}

function markLine(number) {
  const source = byId("source");
  source.querySelector(".current")?.classList.remove("current");
  const line = byId(`line-${number}`);
  line?.classList.add("current");
  source.scrollTop = line ? line.offsetTop - source.clientHeight / 2 : 0;
}

function show(index) {
  current = Math.max(0, Math.min(index, frames.length - 1));
  const frame = frames[current];
  byId("position").textContent = `Step ${grouped(frame.step)} of ${grouped(data.steps)}`;
  byId("first").disabled = byId("previous").disabled = current === 0;
  byId("last").disabled = byId("next").disabled = current === frames.length - 1;
  byId("cursor").setAttribute("x", frame.step ? columnOf(frame.step) : 0);
  byId("cursor").setAttribute("width", frame.step ? 1 : 0.001);
  byId("story").replaceChildren(row("heading step", frame.heading, ""),
    ...frame.story.map(([tone, depth, label, text]) =>
      row(`${tones[tone]}${depth > 1 ? " inner" : ""}${text ? "" : " heading"}`, label, text)));
  markLine(frame.line);
  drawSides(frame);
}

function seekEvent(direction) {
  let index = current + direction;
  while (frames[index] && !frames[index].eventful) index += direction;
  return frames[index] ? index : current;
}

const moves = {
  Home: () => 0,
  ArrowLeft: () => current - 1,
  ArrowRight: () => current + 1,
  End: () => frames.length - 1,
  p: () => seekEvent(-1),
  n: () => seekEvent(1),
  v: () => (violation ? frameUpTo(violation.step) : current),
};
for (const [id, key] of Object.entries({ first: "Home", previous: "ArrowLeft", next: "ArrowRight", last: "End" })) {
  byId(id).addEventListener("click", () => show(moves[key]()));
}
document.addEventListener("keydown", (event) => {
  if (event.altKey || event.ctrlKey || event.metaKey || !Object.hasOwn(moves, event.key)) return;
  event.preventDefault();
  show(moves[event.key]());
});
window.addEventListener("resize", () => drawSides(frames[current]));

drawHeader();
drawTimeline();
drawSource();
const asked = location.hash.match(/^#(\d+)$/);
if (asked) show(frameUpTo(Number(asked[1])));
else show(violation ? moves.v() : seekEvent(1) || 1);
