// Every figure is already on the page, marked with the frames that show it.
function replay(controls) {
  const { step, axis, previous, next } = controls.elements;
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
    // Not `disabled`, which would take the keyboard's focus away at the last step.
    previous.setAttribute("aria-disabled", step.value === step.min);
    next.setAttribute("aria-disabled", step.value === step.max);
    document.getElementById("party").classList.toggle("then", axis.value !== "0");
  }

  for (const [button, by] of [[previous, -1], [next, 1]]) {
    button.addEventListener("click", () => {
      step.valueAsNumber += by;
      show(true);
    });
  }
  controls.hidden = false;
  controls.addEventListener("input", () => show(true));
  controls.addEventListener("submit", (event) => event.preventDefault());
  show(false);
}

function unfold(address) {
  const target = document.getElementById(address.slice(1));
  for (let fold = target; (fold = fold?.closest("details")); fold = fold.parentElement) fold.open = true;
  target?.scrollIntoView();
}

const cues = new ResizeObserver((changes) => {
  for (const { target } of changes) {
    target.previousElementSibling.hidden = target.scrollWidth <= target.clientWidth;
  }
});

for (const scroller of document.querySelectorAll(".cue + .scroller")) cues.observe(scroller);
for (const controls of document.querySelectorAll("#controls")) replay(controls);
addEventListener("click", (event) => {
  const link = event.target.closest("a[href^='#']");
  if (link) unfold(link.hash);
});
addEventListener("beforeprint", () => {
  for (const fold of document.querySelectorAll(".fold")) fold.open = true;
});
unfold(location.hash);
