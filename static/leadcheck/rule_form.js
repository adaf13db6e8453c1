// The conditions of a rule: a hint for each value, and more rows.
document.addEventListener("DOMContentLoaded", () => {
  const conditions = document.getElementById("conditions");
  if (!conditions) return;

  function showHints() {
    for (const row of conditions.querySelectorAll(".condition")) {
      row.querySelector(".help").textContent = row.querySelector("select").selectedOptions[0].dataset.hint;
    }
  }

  document.getElementById("add-condition").addEventListener("click", () => {
    const total = conditions.querySelector("[name$=TOTAL_FORMS]");
    if (Number(total.value) >= Number(conditions.querySelector("[name$=MAX_NUM_FORMS]").value)) return;
    const blank = conditions.querySelector("template");
    blank.insertAdjacentHTML("beforebegin", blank.innerHTML.replaceAll("__prefix__", total.value++));
    blank.previousElementSibling.querySelector("select").focus();
  });
  conditions.addEventListener("change", showHints);
  showHints();
  document.getElementById("trial")?.scrollIntoView();
});
