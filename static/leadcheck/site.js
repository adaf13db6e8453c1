// Enter that confirms an input method's candidate must not send the form. Safari reports it as key 229.
document.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && (event.isComposing || event.keyCode === 229)) event.preventDefault();
});

// A refusal comes as plain text that names its cause.
function showFailure({ detail: { xhr } }) {
  const isRefusal = xhr.getResponseHeader("Content-Type")?.startsWith("text/plain") && xhr.status < 500;
  const alert = document.getElementById(isRefusal ? "refused" : "offline");
  if (isRefusal) alert.textContent = xhr.responseText;
  alert.hidden = false;
}

document.addEventListener("htmx:sendError", showFailure);
document.addEventListener("htmx:responseError", showFailure);
document.addEventListener("htmx:afterSwap", () => {
  for (const alert of document.querySelectorAll("#offline, #refused")) alert.hidden = true;
});
