// What was typed into a form marked data-draft outlives a language switch and an ended session.
// It is kept in this tab alone, for the same user, until it has arrived or has been put back.
const user = document.getElementById("sign-out")?.dataset.user; // none on the sign-in and error pages
const forms = [...document.querySelectorAll("form[data-draft]")];
const load = () => JSON.parse(sessionStorage.getItem("drafts") ?? "[]");
const store = (drafts) => sessionStorage.setItem("drafts", JSON.stringify(drafts));
const fieldsOf = (form) => [...form.elements].filter((field) => field.name && field.type !== "hidden");
const valuesOf = (form) => Object.fromEntries(fieldsOf(form).map((field) => [field.name, field.value]));
const isFilled = (field) =>
  field.options ? field.selectedIndex > 0 && !field.selectedOptions[0].defaultSelected : field.value !== "";

function putBack(form, { values }) {
  for (const field of fieldsOf(form)) field.value = values[field.name] ?? field.value;
  form.before(document.getElementById("draft-notice").content.cloneNode(true));
  form.closest("details")?.setAttribute("open", "");
  form.scrollIntoView({ block: "nearest" });
}

document.addEventListener("submit", ({ target }) => {
  if (target.id === "sign-out") return store([]);
  const typed = forms
    .filter((form) => form === target || fieldsOf(form).some(isFilled))
    .map((form) => ({ user, action: form.action, values: valuesOf(form), isSent: form === target }));
  store([...load().filter((draft) => !forms.some((form) => form.action === draft.action)), ...typed]);
});

if (user) {
  const elsewhere = [];
  for (const draft of load().filter((draft) => draft.user === user && !draft.isSent)) {
    const form = forms.find((form) => form.action === draft.action);
    if (form) putBack(form, draft);
    else elsewhere.push(draft);
  }
  store(elsewhere);
} else {
  store(load().map((draft) => ({ ...draft, isSent: false })));
}
