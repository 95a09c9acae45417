// Draws an item. Text reaches the page only as text nodes. Offsets count code points, as in Python.

import { overlaps } from "./marks.js";

export const $ = (id) => document.getElementById(id);
const cut = (item, [start, end]) => [...item.text].slice(start, end).join("");
export const quoted = (item, ...spans) => spans.map((span) => `“${cut(item, span)}”`).join(", ");

export function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

function sentence(item) {
  const mark = (span, className = "") => [span, element("mark", { className }, cut(item, span))];
  const pieces = item.tail_span
    ? [mark(item.span, "head"), mark(item.tail_span, "tail")]
        .slice(overlaps(item.span, item.tail_span) ? 1 : 0) // a slot's value may name the subject
    : (item.names ?? [item.span]).map((span) => mark(span));
  item.tokens?.forEach((span, value) => {
    if (item.names.some((name) => overlaps(name, span))) return;
    pieces.push([span, element("button", { value }, cut(item, span))]);
  });
  const node = element("span", { id: "sentence" });
  let at = 0;
  for (const [[start, end], piece] of pieces.sort((a, b) => a[0][0] - b[0][0])) {
    node.append(cut(item, [at, start]), piece);
    at = end;
  }
  node.append(cut(item, [at]));
  return node;
}

function facts(item) {
  if (item.tail_span) {
    return { head: `${quoted(item, item.span)}: ${item.entity}`, relation: item.source,
      tail: `${quoted(item, item.tail_span)}: ${item.tail}`, meaning: item.meaning };
  }
  if (item.span) {
    return { [item.kind]: cut(item, item.span), class: item.coarse, entity: item.entity,
      types: item.types.join(" "), source: item.source };
  }
  const wanted = item.choices ? "anything that deserves a label and" : "a name";
  return {
    help: `In the shaded sentence, click each word of ${wanted} that is not highlighted. Where two `
      + "names touch, use “begin a name” on the second. Keys: ↓ ↑ or Tab reach a word, Space marks "
      + "it, Shift+Enter saves.",
    missed: "",
  };
}

export function drawItem(item) {
  $("title").textContent = item.title;
  $("claims").replaceChildren(...Object.entries(facts(item)).map(([name, value]) => {
    const coloured = name === "class" && !item.choices; // a user's label must not pick a style
    const style = item.tokens ? { id: name } : { className: coloured ? value ?? "" : "" };
    return element("div", {}, element("dt", {}, name), element("dd", style, value || "–"));
  }));
  const paragraph = $("paragraph");
  paragraph.replaceChildren(`${item.before} `, sentence(item), ` ${item.after}`);
  const subject = item.span ? paragraph.querySelector("mark") : $("sentence");
  paragraph.scrollTop = subject.offsetTop - paragraph.clientHeight / 4;
  scrollTo(0, 0);
}

export const words = () => [...$("paragraph").querySelectorAll("button")];

export function drawMarks(item, marks) {
  const names = marks.names();
  for (const word of words()) {
    const name = names.findIndex((span) => overlaps(span, item.tokens[word.value]));
    word.setAttribute("aria-pressed", name >= 0);
    word.classList.toggle("odd", name % 2 === 1);
    word.classList.toggle("cursor", Number(word.value) === marks.cursor);
  }
  $("missed").textContent = quoted(item, ...names) || "–";
  $("save").textContent = names.length ? `save ${names.length} missed` : "nothing is missed";
}

export function drawGuidelines(text) {
  for (const block of text.trim().split("\n\n")) {
    const [heading, ...lines] = block.split("\n");
    $("guidelines").append(element("h3", {}, heading));
    for (const line of lines) {
      const colon = line.indexOf(":") + 1;
      $("guidelines").append(element("p", {}, element("b", {}, line.slice(0, colon)), line.slice(colon)));
    }
  }
}
