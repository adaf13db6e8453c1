// The leads and campaigns that this reviewer holds, as cards.
// The first is on screen; the others are loaded behind it.
// A card without an element is waiting for the server.

const numbers = (text) => text.split(" ").filter(Boolean).map(Number);
// Cards further back are loaded again when they come this near, so a ring does not reload all at each key.
const KEPT_FRESH = 2;

function cardOf(element) {
  const { id, revision, related } = element.dataset;
  return { id: Number(id) || id, revision: Number(revision), related: numbers(related), element };
}

function parse(html) {
  const template = document.createElement("template");
  template.innerHTML = html;
  return cardOf(template.content.firstElementChild);
}

let cards = [...document.querySelectorAll("#card")].map(cardOf);

// A campaign's id is "c" and its number.
export const isCampaign = (card) => typeof card.id === "string";
export const first = () => cards[0];
export const onScreen = () => (cards[0]?.element ? cards[0] : undefined);
export const chosenGroup = (card) => card.element.querySelector("[name=group]:checked");

// What the other cards say of this lead's label is no longer so.
function outdate(id) {
  for (const card of cards) if (card.related?.includes(id)) card.isStale = true;
}

// The members of a group leave with it. If it is too large to list, the server says which cards remain.
export function play(group) {
  const card = cards.shift();
  if (group?.dataset.members) cards = cards.filter(({ id }) => !numbers(group.dataset.members).includes(id));
  else if (group) cards = cards.map(({ id }) => ({ id }));
  for (const id of [card.id, ...numbers(group?.dataset.members ?? "")]) outdate(id);
  return card;
}

export function takeBack(card) {
  cards = [card, ...cards.filter(({ id }) => id !== card.id)];
  outdate(card.id);
}

// The cards as they stand, and their names for the server: one without a revision is to be loaded.
export function describe() {
  const names = cards.map((card, place) => {
    if (card.element && !(card.isStale && place < KEPT_FRESH)) return `${card.id}:${card.revision}`;
    card.isStale = false;
    return card.id;
  });
  return { described: [...cards], names: names.join(" ") };
}

// The lead on screen is never swapped for another, or for an edit of itself: a key may be on its way.
function updated(card, dealt) {
  const fresh = dealt?.html ? parse(dealt.html) : dealt && card;
  const isShown = card === onScreen();
  if (isShown && fresh?.revision !== card.revision) return Object.assign(card, { isOvertaken: true });
  if (fresh && isShown && fresh !== card) {
    const by = chosenGroup(card)?.value;
    for (const group of fresh.element.querySelectorAll("[name=group]")) group.checked = group.value === by;
  }
  return fresh && Object.assign(card, fresh, { isOvertaken: false });
}

// Take in the server's answer about the cards `described`. Keys pressed since then come first.
export function receive(described, dealt, playedSince) {
  const answerFor = (card) => dealt.find(({ id }) => id === card.id);
  const kept = cards.map((card) => (described.includes(card) ? updated(card, answerFor(card)) : card));
  cards = kept.filter(Boolean);
  const known = [...described, ...cards].map(({ id }) => id);
  const added = dealt.filter(({ id }) => !known.includes(id)).map(({ html }) => parse(html));
  const fresh = added.filter(({ id }) => !playedSince.includes(id));
  const behind = [...cards.slice(1), ...fresh];
  cards = [...cards.slice(0, 1), ...behind.filter(isCampaign), ...behind.filter((card) => !isCampaign(card))];
  playedSince.forEach(outdate);
}
