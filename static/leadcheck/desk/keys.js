// Keys and clicks. Each acts at once on the lead that is on screen, or says why it did nothing.
import { onScreen } from "./hand.js";
import { controls, dismiss, ignored } from "./screen.js";
import { start, sync, take, undo } from "./steps.js";

const { note } = controls.elements;
const GROUP_KEYS = ["a", "l", "g"];

function chooseNextGroup() {
  const groups = [...document.querySelectorAll("#groups [name=group]")];
  groups[(groups.findIndex((group) => group.checked) + 1) % groups.length].checked = true;
}

function press(key) {
  const control = document.querySelector(`#desk [data-key="${key}"]`);
  const hasGroups = document.getElementById("groups");
  if (key === "n") note.focus();
  else if (GROUP_KEYS.includes(key) && !control && !hasGroups) ignored(onScreen() && "noGroup");
  else if (key === "g") chooseNextGroup();
  else if (control?.type !== "radio") control?.click();
  else if (onScreen()) control.checked = !control.checked;
  else ignored();
}

document.addEventListener("keydown", (event) => {
  if (event.isComposing || event.keyCode === 229) return;
  if (event.target === note) {
    if (event.key === "Enter" || event.key === "Escape") {
      event.preventDefault();
      note.blur();
    }
    return;
  }
  // A key held down must not label the leads that follow, nor Enter on a button.
  if (event.repeat && event.key === "Enter") event.preventDefault();
  if (event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
  if (!/^([a-z0-9]|escape)$/i.test(event.key)) return;
  event.preventDefault();
  press(event.key.toLowerCase());
});

document.addEventListener("click", (event) => {
  const button = event.target.closest("button");
  if (button?.form !== controls) return;
  // With the focus left on a button, the space bar would label where it should scroll.
  if (event.detail > 0) button.blur();
  if (event.detail === 2) {
    event.preventDefault();
    ignored("doubleClick");
  }
});

controls.addEventListener("submit", (event) => {
  event.preventDefault();
  const { submitter } = event;
  if (submitter.name === "step") undo();
  else take(submitter.name ? "label" : "skip", new FormData(controls, submitter));
});
document.getElementById("retry").addEventListener("click", sync);
document.getElementById("dismiss").addEventListener("click", dismiss);
start();
