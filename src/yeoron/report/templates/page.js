// Users' text reaches the page only through textContent.
const { days, files, labels, words } = JSON.parse(document.getElementById("days").textContent);
const DAY = 86400000;
const isoDay = (time) => new Date(time).toISOString().slice(0, 10);
const fill = (sentence, value) => sentence.replace("#", value.toLocaleString("en"));

function add(parent, tag, text = "", className = "") {
  return parent.appendChild(Object.assign(document.createElement(tag), { textContent: text, className }));
}

function figuresOf(day) {
  if (!days[day]) return [words.unknown];
  const [posts, status, estimates] = days[day];
  const shares = estimates.map(([share, low, high], index) => `${labels[index][1]} ${share}% (${low}–${high})`);
  return [fill(words.count, posts), words[status], ...shares].filter(Boolean);
}

const panel = document.getElementById("day");
const picker = panel.querySelector("input");

function showDay(day) {
  if (!day || day < picker.min || day > picker.max) return;
  picker.value = day;
  panel.querySelector("p").textContent = figuresOf(day).join(" · ");
  const list = panel.querySelector(".posts");
  const posts = days[day]?.[3] ?? [];
  list.replaceChildren();
  if (posts.length && posts.length < days[day][0]) add(list, "p", fill(words.sample, posts.length), "small");
  for (const [text, label, file, row] of posts) {
    const quote = add(list, "blockquote", "", label ?? "");
    add(quote, "p", text);
    const name = labels.find(([code]) => code === label)?.[1];
    add(quote, "footer", [name, `${files[file]} ${fill(words.row, String(row))}`].filter(Boolean).join(" · "));
  }
  panel.hidden = false;
  list.scrollTop = 0;
  panel.scrollIntoView({ block: "nearest", behavior: "smooth" });
}

picker.onchange = () => showDay(picker.value);
panel.querySelector(".close").onclick = () => (panel.hidden = true);
for (const button of panel.querySelectorAll("[data-step]")) {
  button.onclick = () => picker.value && showDay(isoDay(Date.parse(picker.value) + button.dataset.step * DAY));
}

for (const svg of document.querySelectorAll("svg[data-start]")) {
  const cursor = Object.assign(add(svg.parentNode, "div", "", "cursor"), { hidden: true });
  const tip = add(cursor, "div", "", "tip");
  const across = (event) => (event.clientX - svg.getBoundingClientRect().left) / svg.clientWidth;
  const dayAt = (event) => isoDay(Date.parse(svg.dataset.start) + Math.floor(across(event) * svg.dataset.days) * DAY);
  svg.tabIndex = 0;
  svg.onclick = (event) => showDay(dayAt(event));
  svg.onkeydown = (event) => event.key === "Enter" && showDay(picker.value || picker.max);
  svg.onpointerleave = () => (cursor.hidden = true);
  svg.onpointermove = (event) => {
    const day = dayAt(event);
    cursor.hidden = day < picker.min || day > picker.max;
    cursor.style.left = `${event.clientX - svg.parentNode.getBoundingClientRect().left}px`;
    tip.style.cssText = across(event) > 0.5 ? "right:8px" : "left:8px";
    tip.textContent = [day, ...figuresOf(day)].join("\n");
  };
}

const tabs = [...document.querySelectorAll(".tabs button")];
for (const chosen of tabs) {
  chosen.onclick = () =>
    document.querySelectorAll(".tab").forEach((tab, index) => {
      tab.hidden = tabs[index] !== chosen;
      tabs[index].setAttribute("aria-pressed", !tab.hidden);
    });
}

async function savePicture(figure) {
  const [width, top, margin] = [1000, 70, 20];
  const svg = figure.querySelector("svg");
  const height = svg.height.baseVal.value;
  const image = new Image();
  const drawing = `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}">
    <svg x="64" width="${width - 94}" overflow="visible">${new XMLSerializer().serializeToString(svg)}</svg></svg>`;
  image.src = `data:image/svg+xml,${encodeURIComponent(drawing)}`;
  await image.decode();

  // A saved chart travels alone, so it takes along its legend, its caption and any notice.
  const notes = [figure.querySelector("figcaption")?.firstChild, ...document.querySelectorAll(".byline, .note")];
  const lines = notes.filter(Boolean).map((note) => note.textContent);
  const size = { width: width * 2, height: (top + height + 18 * lines.length + 2 * margin) * 2 };
  const canvas = Object.assign(document.createElement("canvas"), size);
  const pen = canvas.getContext("2d");
  pen.fillStyle = "#fff";
  pen.fillRect(0, 0, size.width, size.height);
  pen.scale(2, 2);
  function write(text, font, colour, x, y) {
    Object.assign(pen, { font: `${font} ${getComputedStyle(figure).fontFamily}`, fillStyle: colour });
    pen.fillText(text, x, y, width - margin - x);
    return x + pen.measureText(text).width;
  }
  const title = figure.querySelector("b").textContent;
  write(title, "bold 18px", "#1b1e21", margin, 36);
  let x = margin;
  for (const key of figure.querySelectorAll(".legend i")) {
    pen.globalAlpha = key.style.opacity;
    x = write(key.textContent, "13px", key.style.color, x, 60);
    pen.globalAlpha = 1;
    x = write(key.nextSibling.textContent, "13px", "#1b1e21", x, 60) + 16;
  }
  pen.drawImage(image, 0, top, width, height);
  lines.forEach((line, index) => write(line, "12px", "#5b6167", margin, top + height + 22 + 18 * index));
  Object.assign(document.createElement("a"), { download: `${title}.png`, href: canvas.toDataURL() }).click();
}

for (const button of document.querySelectorAll(".save")) {
  button.onclick = () => savePicture(button.closest("figure"));
}
document.body.classList.add("live");
