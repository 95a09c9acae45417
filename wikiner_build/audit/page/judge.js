// Turns keys and clicks into verdicts. Input is never queued: it applies to what is shown, or is dropped.

import { Marks } from "./marks.js";
import { $, drawGuidelines, drawItem, drawMarks, element, quoted, words } from "./view.js";

const GLANCE = 250; // milliseconds; a verdict that comes sooner was not meant for this item
const RETRY = 1000;
const PATIENCE = { verdict: 3000, undo: 3000, state: 30000 }; // a sample can be large

const state = await load();
const { items } = state;
const lists = {
  mentions: items.filter((some) => some.span),
  sentences: items.filter((some) => some.tokens),
};
const drafts = new Map();
let item; // none once everything is judged
let busy = false;
let unseen = 0; // the timer that runs while the item is too new to judge

const isOpen = (some) => !(some.key in state.verdicts) || drafts.get(some)?.unsaved;
const nextOpen = () => items.slice(items.indexOf(item)).find(isOpen) ?? items.find(isOpen);

function marks() {
  if (!drafts.has(item)) drafts.set(item, new Marks(item.tokens, state.verdicts[item.key] ?? []));
  return drafts.get(item);
}

function warn(text) {
  Object.assign($("problem"), { textContent: text, hidden: !text });
}

async function ask(path, body) {
  const options = { method: body ? "POST" : "GET", body, signal: AbortSignal.timeout(PATIENCE[path]) };
  const response = await fetch(path + location.search, options).catch(() => {
    const message = "the server does not answer. Resume it, or start it again and open its new address";
    throw Object.assign(new Error(message), { unanswered: true });
  });
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}

function pause() {
  return new Promise((resolve) => setTimeout(resolve, RETRY));
}

async function load(prefix = "Cannot load") {
  for (;;) {
    try {
      return await ask("state");
    } catch (error) {
      warn(`${prefix}: ${error.message}`);
      await pause();
    }
  }
}

// After a failure only the server knows what is saved, so no input counts until it has told.
async function write(path, values, onSaved) {
  busy = true;
  refresh();
  try {
    const reply = await ask(path, JSON.stringify({ revision: state.revision, ...values }));
    state.revision = reply.revision;
    warn("");
    onSaved(reply);
  } catch (error) {
    $("status").textContent = "";
    warn(`Not saved: ${error.message}`);
    await pause();
    const { verdicts, revision } = await load("Not saved");
    Object.assign(state, { verdicts, revision });
    for (const [some, draft] of drafts) if (!draft.unsaved) drafts.delete(some);
    const cause = error.unanswered ? "The server answers again" : `Not saved: ${error.message}`;
    warn(`${cause}. The page now shows what is saved. Click here to close this.`);
    show(nextOpen(), RETRY);
  }
  busy = false;
  refresh();
}

function judge(verdict) {
  if (unseen) return;
  write("verdict", { key: item.key, verdict }, () => {
    state.verdicts[item.key] = verdict;
    drafts.delete(item);
    $("status").textContent = item.span
      ? `Saved: ${quoted(item, item.span)}, ${verdict}.`
      : `Saved: ${quoted(item, ...verdict) || "nothing"} missed.`;
    show(nextOpen());
  });
}

function undo() {
  if (item?.tokens && marks().undo()) return;
  write("undo", {}, ({ key, verdict }) => {
    $("status").textContent = key ? "Undone." : "Nothing to undo.";
    if (!key) return;
    if (verdict === null) delete state.verdicts[key];
    else state.verdicts[key] = verdict;
    const undone = items.find((some) => some.key === key);
    drafts.delete(undone);
    show(undone);
  });
}

function move(step) {
  const next = items[(item ? items.indexOf(item) : items.length) + step];
  if (next || !items.some(isOpen)) show(next);
}

function focusCapitalised(step) {
  const ahead = words().filter((word) =>
    /^[\p{Lu}\p{Lt}\p{Lo}]/u.test(word.textContent) && (word.value - (marks().cursor ?? -1)) * step > 0);
  (ahead.at(step > 0 ? 0 : -1) ?? words().find((word) => word.matches(".cursor")) ?? words()[0])?.focus();
}

// An action that `needs` a field applies only to the items that have it.
const actions = [
  { key: "arrowleft", shown: "←", label: "back", run: () => move(-1) },
  { key: "arrowright", shown: "→", label: "skip", run: () => move(1) },
  { key: "z", label: "undo", run: undo },
  ...Object.entries(state.keys).map(([key, label]) => ({ key, label, needs: "span", run: () => judge(label) })),
  { key: "enter", shown: "Enter", label: element("span", { id: "save" }), needs: "tokens",
    run: () => judge(marks().names()) },
  { key: "b", label: "begin a name", needs: "tokens", run: () => marks().beginName() },
  { key: "arrowdown", needs: "tokens", run: () => focusCapitalised(1) },
  { key: "arrowup", needs: "tokens", run: () => focusCapitalised(-1) },
];
const applies = ({ needs }) => !needs || Boolean(item?.[needs]);
const buttons = actions.filter(({ label }) => label);

function act(run) {
  if (busy) return;
  run();
  refresh();
}

function show(next, wait = GLANCE) {
  const changed = next !== item;
  item = next;
  clearTimeout(unseen);
  unseen = setTimeout(() => {
    unseen = 0;
    refresh();
  }, wait);
  $("item").hidden = !item;
  refreshControls(); // first, since they decide how much room the item has
  if (item && changed) drawItem(item);
  refresh();
}

function refresh() {
  refreshControls();
  if (item?.tokens) drawMarks(item, marks());
}

// Buttons are changed in place, so that they keep the focus.
function refreshControls() {
  const list = item?.tokens ? lists.sentences : lists.mentions;
  for (const [name, some] of Object.entries(lists)) {
    const judged = some.length - some.filter(isOpen).length;
    $(name).textContent = `${some[0]?.tail_span ? "examples" : name} ${judged} / ${some.length}`;
    $(name).setAttribute("aria-pressed", Boolean(item) && some === list);
    if (some === list) Object.assign($("progress"), { max: some.length, value: judged });
  }
  for (const action of buttons) {
    action.node.hidden = !applies(action);
    action.node.setAttribute("aria-disabled", busy || Boolean(action.needs && unseen));
    if (action.needs === "span") {
      action.node.setAttribute("aria-pressed", state.verdicts[item?.key] === action.label);
    }
  }
  $("judge").textContent = `${item ? `no. ${list.indexOf(item) + 1} · ` : ""}judging as ${state.judge}`;
  $("done").hidden = Boolean(item);
}

for (const action of buttons) {
  const { key, shown, label, needs, run } = action;
  const onclick = (event) => event.detail < 2 && act(run); // a double click counts once
  action.node = element("button", { onclick }, element("kbd", {}, shown ?? key), label);
  if (needs) $("verdicts").append(action.node);
  else $("status").before(action.node);
}
for (const [name, some] of Object.entries(lists)) {
  const onclick = () => act(() => show(some.find(isOpen) ?? some[0]));
  Object.assign($(name), { onclick, hidden: !some.length });
}
$("problem").onclick = () => act(() => warn("")); // it covers the header
for (const type of ["click", "focusin"]) {
  $("paragraph").addEventListener(type, ({ target, detail }) => target.matches("button") && act(() => {
    if (detail > 1) return;
    marks().cursor = Number(target.value);
    if (type === "click") marks().toggle();
  }));
}
// A click leaves no button focused, so that Enter then saves.
addEventListener("mousedown", (event) => {
  if (!event.target.closest("button")) return;
  event.preventDefault();
  document.activeElement.blur();
});
addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.key === "Enter" && event.target.matches("button") && !event.shiftKey) {
    if (event.repeat) event.preventDefault();
    return;
  }
  const action = actions.find((some) => some.key === event.key.toLowerCase() && applies(some));
  if (!action) return;
  event.preventDefault();
  if (!event.repeat) act(action.run);
});

warn("");
$("report").textContent = state.report;
drawGuidelines(state.guidelines);
document.querySelector("main").hidden = false;
show(items.find(isOpen));
