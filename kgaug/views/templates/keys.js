// Each key presses the element that names it, so everything also works without this script.
document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.target.closest("input, textarea, select")) return;
  const element = document.querySelector(`[data-key="${CSS.escape(event.key)}"]`);
  if (!element) return;
  event.preventDefault();
  element.matches("input") ? element.focus() : element.click();
});
document.querySelector(".list [aria-current]")?.scrollIntoView({ block: "nearest" });
