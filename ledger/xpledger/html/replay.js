// Every figure is already on the page, marked with the frames that show it.
const controls = document.getElementById("controls");
const { step, axis } = controls.elements;
const lines = Array.from(document.querySelectorAll("[data-frames]"), (element) => ({
  element,
  runs: element.dataset.frames.split(" ").map((run) => run.split("-").map(Number)),
}));

function show(markChanges) {
  const frame = Number(axis.value) + step.valueAsNumber;
  for (const { element, runs } of lines) {
    const isIn = (at) => runs.some(([first, last]) => first <= at && at <= last);
    const shown = isIn(frame);
    if (element.hidden === shown) element.hidden = !shown;
    const changed = markChanges && shown && step.valueAsNumber > 0 && !isIn(frame - 1);
    element.classList.toggle("changed", changed);
  }
  const caption = document.querySelector(".caption p:not([hidden])");
  step.setAttribute("aria-valuetext", caption.textContent);
  document.getElementById("party").classList.toggle("then", axis.value !== "0");
}

function openRecap() {
  const recap = document.getElementById(location.hash.slice(1));
  if (recap instanceof HTMLDetailsElement) recap.open = true;
}

controls.hidden = false;
controls.addEventListener("input", () => show(true));
controls.addEventListener("submit", (event) => event.preventDefault());
addEventListener("hashchange", openRecap);
addEventListener("beforeprint", () => {
  for (const recap of document.querySelectorAll(".chapter")) recap.open = true;
});
show(false);
openRecap();
