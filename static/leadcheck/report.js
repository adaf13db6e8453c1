// On the document, since the button arrives later when the worker makes the report.
document.addEventListener("click", (event) => {
  if (event.target.id === "print") window.print();
});
