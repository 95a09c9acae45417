// Text reaches the page only as text nodes. Offsets count code points, as Python does.

const $ = (id) => document.getElementById(id);
const state = await (await fetch("state")).json();
const { verdicts } = state;
const lists = {
  mentions: state.items.filter((item) => item.span),
  sentences: state.items.filter((item) => item.tokens),
};
let item;
let picked = new Set(); // numbers of the tokens that are marked as missed
let queue = Promise.resolve();
let failures = 0;

const listOf = (some) => (some.span ? lists.mentions : lists.sentences);
const isOpen = (some) => !(some.key in verdicts);
const cut = (start, end) => [...item.text].slice(start, end).join("");
const within = (spans, [start, end]) => spans.some(([a, b]) => a < end && start < b);

function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

// One action at a time, so that quick keys keep their order. A failure drops those that wait.
function act(action) {
  const failuresBefore = failures;
  queue = queue.then(async () => {
    if (failures !== failuresBefore) return;
    try {
      await action();
    } catch (error) {
      failures += 1;
      $("problem").textContent = `Not saved: ${error.message}`;
      $("problem").hidden = false;
    }
  });
}

async function post(path, values) {
  const body = JSON.stringify({ session: state.session, ...values });
  const response = await fetch(path, { method: "POST", body }).catch(() => {
    throw new Error("the server does not answer. Start it again, then repeat the last key.");
  });
  if (!response.ok) throw new Error(await response.text());
  $("problem").hidden = true;
  return response.json();
}

async function judge(verdict) {
  await post("verdict", { key: item.key, verdict });
  verdicts[item.key] = verdict;
  $("status").textContent = item.span
    ? `Saved: “${cut(...item.span)}”, ${verdict}.`
    : `Saved: ${verdict.map((span) => `“${cut(...span)}”`).join(", ") || "nothing"} missed.`;
  const later = state.items.slice(state.items.indexOf(item));
  show(later.find(isOpen) ?? state.items.find(isOpen) ?? item);
}

async function undo() {
  const { key, verdict } = await post("undo");
  $("status").textContent = key ? "Undone." : "Nothing to undo.";
  if (!key) return;
  if (verdict === null) delete verdicts[key];
  else verdicts[key] = verdict;
  show(state.items.find((some) => some.key === key));
}

function missedNames() {
  const names = [];
  item.tokens.forEach(([start, end], number) => {
    if (!picked.has(number)) return;
    if (picked.has(number - 1)) names.at(-1)[1] = end;
    else names.push([start, end]);
  });
  return names;
}

const move = (step) => () => show(state.items[state.items.indexOf(item) + step] ?? item);
const moves = [
  { key: "arrowleft", shown: "←", label: "back", run: move(-1) },
  { key: "arrowright", shown: "→", label: "skip", run: move(1) },
  { key: "z", label: "undo", run: undo },
];

function choices() {
  if (item.span) {
    return Object.entries(state.keys).map(([key, label]) => ({ key, label, run: () => judge(label) }));
  }
  const count = missedNames().length;
  const label = count ? `save ${count} missed` : "nothing is missed";
  return [{ key: "enter", shown: "Enter", label, run: () => judge(missedNames()) }];
}

function buttons(actions) {
  return actions.map(({ key, shown, label, run }) => {
    const properties = { onclick: () => act(run), ariaPressed: verdicts[item.key] === label };
    return element("button", properties, element("kbd", {}, shown ?? key), label);
  });
}

function word(span, number) {
  const node = element("button", { ariaPressed: picked.has(number) }, cut(...span));
  node.onclick = () => {
    if (!picked.delete(number)) picked.add(number);
    node.ariaPressed = picked.has(number);
    $("verdicts").replaceChildren(...buttons(choices()));
  };
  return node;
}

function sentence() {
  const names = item.names ?? [item.span, item.tail_span].filter(Boolean);
  const pieces = names.map((span) => [span, element("mark", {}, cut(...span))]);
  item.tokens?.forEach((span, number) => {
    if (!within(names, span)) pieces.push([span, word(span, number)]);
  });
  const node = element("span", { id: "sentence" });
  let at = 0;
  for (const [[start, end], piece] of pieces.sort((a, b) => a[0][0] - b[0][0])) {
    node.append(cut(at, start), piece);
    at = end;
  }
  node.append(cut(at));
  return node;
}

function facts() {
  if (item.tail_span) {
    return { head: `“${cut(...item.span)}”: ${item.entity}`, relation: item.source,
      tail: `“${cut(...item.tail_span)}”: ${item.tail}`, meaning: item.meaning };
  }
  return item.span
    ? { [item.kind]: cut(...item.span), class: item.coarse, entity: item.entity,
        types: item.types.join(" "), source: item.source }
    : { "missed names": "In the shaded sentence, click each word of a name that is not highlighted." };
}

function claims() {
  return Object.entries(facts()).map(([name, value]) => {
    const style = { className: name === "class" ? value ?? "" : "" };
    return element("div", {}, element("dt", {}, name), element("dd", style, value || "–"));
  });
}

function show(next) {
  item = next;
  const list = listOf(item);
  const missed = verdicts[item.key] ?? [];
  picked = new Set(item.tokens?.flatMap((span, number) => (within(missed, span) ? [number] : [])));
  for (const [name, items] of Object.entries(lists)) {
    const judged = items.length - items.filter(isOpen).length;
    Object.assign($(name), {
      textContent: `${item.tail_span ? "examples" : name} ${judged} / ${items.length}`,
      ariaPressed: items === list,
      hidden: !items.length,
      onclick: () => act(() => show(items.find(isOpen) ?? items[0])),
    });
    if (items === list) Object.assign($("progress"), { max: items.length, value: judged });
  }
  $("judge").textContent = `no. ${list.indexOf(item) + 1} · judging as ${state.judge}`;
  $("done").hidden = state.items.some(isOpen);
  $("title").textContent = item.title;
  $("claims").replaceChildren(...claims());
  $("paragraph").replaceChildren(`${item.before} `, sentence(), ` ${item.after}`);
  $("paragraph").scrollTop = $("sentence").offsetTop - $("paragraph").clientHeight / 3;
  $("verdicts").replaceChildren(...buttons(choices()));
  $("moves").replaceChildren(...buttons(moves));
}

for (const block of state.guidelines.trim().split("\n\n")) {
  const [heading, ...lines] = block.split("\n");
  $("guidelines").append(element("h3", {}, heading));
  for (const line of lines) {
    const colon = line.indexOf(":") + 1;
    $("guidelines").append(element("p", {}, element("b", {}, line.slice(0, colon)), line.slice(colon)));
  }
}

addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const find = () => [...choices(), ...moves].find(({ key }) => key === event.key.toLowerCase());
  if (!find()) return;
  event.preventDefault();
  if (!event.repeat) act(() => find()?.run());
});
show(state.items.find(isOpen) ?? state.items[0]);
