// Steps take effect on screen at once, and wait in an outbox until the server has answered them.
// One request is in flight at a time, with all that is waiting, so they are saved in the order pressed.
import * as hand from "./hand.js";
import * as screen from "./screen.js";

const { url, csrfCookie } = document.getElementById("desk").dataset;
const signOut = document.getElementById("sign-out");
const PATIENCE_MS = 30_000;
const outbox = [];
// Steps from before this page have no card.
const undoable = JSON.parse(document.getElementById("steps").textContent).map(({ key, id }) => ({ key, card: { id } }));
// These keep their turn at U, or it would undo the step before, depending on when the answer came.
const refused = new Set();
let isSending = false;
let failure = null;
let isSigningOut = false;

const newKey = () => crypto.getRandomValues(new Uint32Array(3)).join("-");
const show = () => screen.show({ unsaved: outbox.length, isSending, failure });

function post(fields, options) {
  const body = new URLSearchParams(fields);
  for (const step of outbox) body.append("step", step.body);
  // From the cookie, since signing in again in another tab renews it.
  const token = document.cookie.match(`(?:^|; )${csrfCookie}=([^;]*)`)?.[1];
  return fetch(url, { method: "POST", body, headers: { "HX-Request": "true", "X-CSRFToken": token }, ...options });
}

async function failureOf(response) {
  if (response.headers.get("Content-Type")?.startsWith("text/plain") && response.status === 403) {
    return { text: await response.text() };
  }
  return { name: [401, 403].includes(response.status) ? "signedOut" : "failed" };
}

async function ask(names) {
  try {
    const response = await post({ hand: names }, { signal: AbortSignal.timeout(PATIENCE_MS) });
    return response.ok ? await response.json() : { failure: await failureOf(response) };
  } catch {
    return { failure: { name: "offline" } };
  }
}

export async function sync() {
  if (isSending) return show();
  isSending = true;
  show();
  const { described, names } = hand.describe();
  const answer = await ask(names);
  isSending = false;
  failure = answer.failure;
  if (failure) return show();
  outbox.splice(0, answer.outcomes.length).forEach(({ key, body }, place) => {
    screen.report(answer.outcomes[place], body.get("note"));
    if (answer.outcomes[place].problem) refused.add(key);
  });
  // Any card of this answer may belong to a group that has been labelled since.
  if (!outbox.some((step) => step.isGroup)) {
    hand.receive(described, answer.cards, outbox.map((step) => step.card.id));
  }
  screen.showStanding(answer);
  if (outbox.length) sync();
  else if (isSigningOut) signOut.requestSubmit();
  else show();
}

function send(kind, card, fields, isGroup = false) {
  const key = newKey();
  outbox.push({ key, card, isGroup, body: new URLSearchParams([...fields, ["kind", kind], ["key", key]]) });
  sync();
  return key;
}

export function take(kind, form) {
  if (!hand.onScreen()) return screen.ignored();
  const isGroup = form.has("group_label");
  if (isGroup && !form.has("group")) return screen.ignored("noGroup");
  const card = hand.play(isGroup ? hand.chosenGroup(hand.onScreen()) : null);
  form.set("leads", `${card.id}:${card.revision}`);
  form.delete("csrfmiddlewaretoken");
  screen.resetControls(hand.first()?.draft);
  const key = send(kind, card, form, isGroup);
  // A label raises its lead's revision, and so does undoing it.
  const raised = kind === "label" && !hand.isCampaign(card) ? 2 : 0;
  // A skipped lead may be in the group, and is then no longer as its card has it.
  if (isGroup) for (const step of undoable) if (step.kind === "skip") step.card = { id: step.card.id };
  undoable.push({ key, kind, note: form.get("note"), card: { ...card, revision: card.revision + raised } });
}

export function undo() {
  const step = undoable.pop();
  if (!step || refused.has(step.key)) return screen.ignored("noStep");
  if (hand.first()) hand.first().draft = screen.draft();
  // Not the reason: its key, pressed again, would take it off.
  screen.resetControls({ note: step.note });
  hand.takeBack({ ...step.card, draft: null, isStale: true, isOvertaken: false });
  send("undo", step.card, [["step", step.key]]);
}

export function start() {
  // Other ways out take the waiting steps along, but after this one they would be refused.
  signOut.addEventListener("submit", (event) => {
    isSigningOut = outbox.length > 0 && !failure;
    if (isSigningOut) event.preventDefault();
  });
  addEventListener("beforeunload", (event) => failure && outbox.length && event.preventDefault());
  addEventListener("pagehide", () => post({ leaving: "true" }, { keepalive: true }).catch(() => {}));
  addEventListener("pageshow", (event) => event.persisted && location.reload());
  addEventListener("online", sync);
  document.addEventListener("visibilitychange", () => document.hidden || sync());
  sync();
}
