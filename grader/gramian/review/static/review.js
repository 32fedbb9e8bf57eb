// Keyboard shortcuts, one-key marks, and a warning before unsaved typing is lost.
const form = document.querySelector("form");
let unsaved = false;

const save = () => form.requestSubmit(form.querySelector("[value=score]"));

form?.addEventListener("input", () => (unsaved = true));
form?.addEventListener("submit", () => (unsaved = false));
addEventListener("beforeunload", (event) => unsaved && event.preventDefault());

for (const button of document.querySelectorAll("[data-score]")) {
  button.addEventListener("click", () => {
    form.elements.score.value = button.dataset.score;
    form.elements.comment.value = button.dataset.comment ?? form.elements.comment.value;
    save();
  });
}

addEventListener("keydown", (event) => {
  if (form && event.key === "Enter" && (event.ctrlKey || event.metaKey)) return save();
  if (event.key === "Escape") return event.target.blur();
  // A key that is held down must not mark the next student too.
  if (event.ctrlKey || event.metaKey || event.altKey || event.repeat) return;
  if (event.target.matches("input, textarea")) return;
  const target = document.querySelector(`[data-key="${CSS.escape(event.key)}"]`);
  if (!target) return;
  event.preventDefault();
  if (target.matches("input")) target.select();
  if (target.matches("input, textarea")) target.focus();
  else target.click();
});
