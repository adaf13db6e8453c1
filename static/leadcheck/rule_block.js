// Blocking what the lead on screen shows. B takes the selected words, or else the first phone or domain.
function selectedWords() {
  const selection = getSelection();
  return document.getElementById("card").contains(selection.anchorNode) ? selection.toString().trim() : "";
}

document.addEventListener("click", ({ target }) => {
  if (!target.matches("#block [data-key]")) return;
  document.querySelector(selectedWords() ? "#block-phrase" : "#block [name=block]").click();
});

document.addEventListener("submit", async (event) => {
  const panel = event.target.closest("#block");
  if (!panel) return;
  event.preventDefault();
  const body = new FormData(event.target, event.submitter);
  const answer = panel.querySelector("#blocked");
  event.submitter.blur();
  if (event.submitter.id === "block-phrase") {
    if (!selectedWords()) return answer.replaceChildren(panel.dataset.noSelection);
    body.set("block", `phrase:${selectedWords()}`);
  }
  const options = { method: "POST", body, headers: { "HX-Request": "true" } };
  const response = await fetch(event.target.action, options).catch(() => null);
  if (response?.ok) answer.innerHTML = await response.text();
  else answer.textContent = panel.dataset.failed;
  // The reviewer may have gone on to the next lead, and must still learn what came of it.
  (panel.isConnected ? answer : document.getElementById("blocked"))?.replaceChildren(...answer.childNodes);
});
