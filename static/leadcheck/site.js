// Enter that confirms an input method's candidate must not send the form. Safari reports it as key 229.
document.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && (event.isComposing || event.keyCode === 229)) event.preventDefault();
});

for (const failure of ["htmx:sendError", "htmx:responseError"]) {
  document.addEventListener(failure, () => { document.getElementById("offline").hidden = false; });
}
document.addEventListener("htmx:afterSwap", () => { document.getElementById("offline").hidden = true; });
