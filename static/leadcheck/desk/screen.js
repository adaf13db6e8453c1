// What the desk shows. Its sentences are in the page, where they are translated.
import { onScreen } from "./hand.js";

const part = (id) => document.getElementById(id);
const sentences = part("desk").dataset;
const reveal = (id, isShown) => part(id).toggleAttribute("hidden", !isShown);
export const controls = part("controls");

export const draft = () => ({ note: controls.elements.note.value, reason: controls.elements.reason.value });

// Not form.reset(), which would also choose the first group again.
export function resetControls(kept) {
  controls.elements.note.value = kept?.note ?? "";
  for (const reason of controls.elements.reason) reason.checked = reason.value === kept?.reason;
}

export function show({ unsaved, isSending, failure }) {
  const card = onScreen();
  if (part("card") !== (card?.element ?? null)) part("table").replaceChildren(card?.element ?? "");
  if (controls.dataset.lead !== card?.id.toString()) scrollTo({ top: 0, behavior: "instant" });
  if (card) controls.dataset.lead = card.id;
  else delete controls.dataset.lead;
  part("desk").toggleAttribute("data-sending", isSending);
  reveal("loading", !card && (isSending || failure));
  reveal("cleared", !card && !isSending && !failure);
  reveal("overtaken", card?.isOvertaken);
  reveal("saving", unsaved && isSending);
  reveal("failure", failure);
  reveal("sign-in", failure?.name === "signedOut");
  part("cause").textContent = failure ? (failure.text ?? sentences[failure.name]) : "";
  part("unsaved").textContent = unsaved;
}

export function showStanding({ waiting, is_empty, has_skipped }) {
  part("waiting").textContent = waiting;
  reveal("none-left", is_empty);
  reveal("with-others", !is_empty);
  reveal("to-skipped", has_skipped);
  reveal("look-again", !has_skipped);
}

// Problems stay until they are dismissed: at speed, the next step would wipe one away unread.
function complain(text) {
  const list = part("problem").querySelector("ul");
  const same = [...list.children].find((item) => item.textContent === text);
  if (same) same.dataset.times = Number(same.dataset.times ?? 1) + 1;
  else list.append(Object.assign(document.createElement("li"), { textContent: text }));
  reveal("problem", true);
}

export function dismiss() {
  part("problem").querySelector("ul").replaceChildren();
  reveal("problem", false);
}

export function ignored(why) {
  complain(sentences[why ?? (part("loading").hidden ? "noLead" : "loading")]);
}

// A refused step's note is given back, since its lead has left the screen.
export function report({ done, learned, problem }, note) {
  if (problem) complain(note ? `${problem} ${sentences.note} “${note}”` : problem);
  part("receipt").querySelector("strong").textContent = done;
  part("receipt").querySelector("small").textContent = learned;
}
