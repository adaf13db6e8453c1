// One key for each control that names one in data-key.
document.addEventListener("keydown", (event) => {
  if (event.isComposing || event.keyCode === 229) return;
  if (event.target.name === "note") {
    if (event.key === "Enter" || event.key === "Escape") {
      event.preventDefault();
      event.target.blur();
    }
    return;
  }
  // A key held down must not label the leads that follow.
  if (event.repeat || event.ctrlKey || event.metaKey || event.altKey || !/^[a-z0-9]$/i.test(event.key)) return;
  const control = document.querySelector(`#desk [data-key="${event.key.toLowerCase()}"]`);
  if (!control) return;
  event.preventDefault();
  if (control.name === "note") control.focus();
  else if (control.type === "radio") control.checked = !control.checked;
  else control.click();
});

document.addEventListener("htmx:afterSwap", () => {
  const said = document.querySelector("#receipt strong");
  document.getElementById("announcer").textContent = said ? said.textContent : "";
});
