// Following the campaign, the replay slider, and small comforts. Every form works without this.
"use strict";

const POLL = 2000;
const page = document.getElementById("page");
const offline = document.getElementById("offline");

// Make `old` like `fresh`, and keep its nodes, so that what is typed, opened or focused stays.
function morph(old, fresh) {
  if (old.nodeType !== Node.ELEMENT_NODE) {
    if (old.nodeValue !== fresh.nodeValue) old.nodeValue = fresh.nodeValue;
    return;
  }
  if (old.matches("[data-kept], [name=key], [name=csrf_token]")) return;
  for (const name of new Set([...old.getAttributeNames(), ...fresh.getAttributeNames()])) {
    const value = fresh.getAttribute(name);
    if (name === "open" || value === old.getAttribute(name)) continue;
    if (value === null) old.removeAttribute(name);
    else old.setAttribute(name, value);
  }
  const unused = [...old.childNodes];
  const children = [...fresh.childNodes].map((child) => {
    const index = unused.findIndex((each) => identity(each) === identity(child));
    if (index < 0) return child;
    const [kept] = unused.splice(index, 1);
    morph(kept, child);
    return kept;
  });
  unused.forEach((each) => each.remove());
  children.forEach((child, index) => {
    if (old.childNodes[index] !== child) old.insertBefore(child, old.childNodes[index] ?? null);
  });
}

function identity(node) {
  const parts = ["id", "name", "action"].map((name) => node.getAttribute?.(name));
  return [node.nodeName, ...parts, node.matches?.("option, [type=checkbox]") && node.value].join();
}

const placeOf = (element) => element.getBoundingClientRect().top;

let latest = 0;

// With the version that the page was made from, the server answers 204 if nothing has happened.
async function refresh(address, version) {
  const turn = ++latest;
  try {
    const reply = await fetch(address, {
      headers: { "X-Version": version },
      signal: AbortSignal.timeout(20000),
    });
    const text = await reply.text();
    offline.hidden = reply.status < 500;
    if (turn !== latest) return;
    if (reply.redirected || [401, 403, 404].includes(reply.status)) return location.assign(address.split("#")[0]);
    if (reply.status !== 200) return;
    const fresh = new DOMParser().parseFromString(text, "text/html").getElementById("page");
    const places = new Map([...page.querySelectorAll("form[method=post] button:not([type=button])")].map((each) => [each, placeOf(each)]));
    morph(page, fresh);
    // Like a button on a new page, one that has moved is deaf to a tap that was meant for another.
    for (const [button, place] of places) {
      if (Math.abs(placeOf(button) - place) > 10) button.animate({ pointerEvents: ["none", "none"] }, 500);
    }
    showHelpers();
  } catch {
    offline.hidden = false;
  }
}

async function follow() {
  const isBusy = page.querySelector("[data-busy]");
  if (!document.hidden && page.dataset.version && !page.querySelector("[aria-busy]")) {
    await refresh(location.href, isBusy ? "" : page.dataset.version);
  }
  setTimeout(follow, isBusy ? POLL / 4 : POLL);
}

function showWith(form, fields) {
  history.replaceState(null, "", `${form.getAttribute("action")}?${new URLSearchParams(fields)}`);
  page.dataset.version = "another view"; // A poll that overtakes this must not be told 204.
  refresh(location.href, "");
}

function replay(form) {
  showWith(form, [...new FormData(form)].filter(([name, value]) => value && !["day", "entry"].includes(name)));
}

function price(form) {
  const sent = new FormData(form);
  const isChosen = ([name, value]) => /^(name|back|levels|points)\b/.test(name) && value && value !== sent.get(`was:${name}`);
  showWith(form, [...sent].filter(isChosen));
}

function showHelpers() {
  for (const each of page.querySelectorAll("[data-ticks], [data-copies], [data-step]")) each.hidden = false;
  for (const grid of page.querySelectorAll(".cue + .scroller")) grid.previousElementSibling.hidden = grid.scrollWidth <= grid.clientWidth;
  for (const each of page.querySelectorAll("[data-counts]")) {
    const count = new FormData(each.closest("form")).getAll(each.dataset.counts).length;
    each.textContent = [" to nobody", " to this one"][count] ?? ` to these ${count}`;
  }
}
document.addEventListener("change", showHelpers);

// A server can refuse a file only by hanging up, or once all of it has been sent.
document.addEventListener("change", ({ target }) => {
  if (target.type !== "file") return;
  target.setCustomValidity(target.files[0]?.size > 20 * 2 ** 20 ? "A file can have 20 MB at most." : "");
});

let pause;
document.addEventListener("input", ({ target }) => {
  const show = target.closest(".replay") ? replay : target.form?.matches("[action$=basket]") && price;
  if (!show) return;
  clearTimeout(pause);
  pause = setTimeout(show, 120, target.form);
});

// On a sheet, Enter adds the trait that is being named, and records nothing.
document.addEventListener("keydown", (event) => {
  const field = event.target;
  if (event.key !== "Enter" || !field.matches("form:has([data-no-enter]) input")) return;
  event.preventDefault();
  field.closest(".adding")?.querySelector("[name=step]").click();
});

document.addEventListener("click", ({ target }) => {
  const { ticks, copies, step } = target.dataset;
  if (step) {
    const field = target.parentElement.querySelector("input");
    const next = Math.max((Number(field.value) || 0) + Number(step), field.dataset.least);
    field.value = next || "";
    field.dispatchEvent(new Event("input", { bubbles: true }));
  } else if (ticks) {
    const boxes = [...target.form.elements].filter((each) => each.name === ticks);
    const all = boxes.every((each) => each.checked);
    boxes.forEach((each) => (each.checked = !all));
    showHelpers();
  } else if (copies) {
    // Over plain HTTP, browsers have no clipboard API.
    getSelection().selectAllChildren(document.getElementById(copies));
    if (document.execCommand("copy")) target.textContent = "Copied";
  }
});

let sent = { form: null, at: 0 };
document.addEventListener("submit", (event) => {
  const form = event.target;
  if (form === sent.form && event.timeStamp - sent.at < 1000) return event.preventDefault();
  sent = { form, at: event.timeStamp };
  // A download leaves the page where it is, so its form is never busy.
  if (form.matches("[method=post]:not([action^='/download'])")) form.setAttribute("aria-busy", "true");
});
addEventListener("pageshow", () => {
  for (const form of page.querySelectorAll("[aria-busy]")) form.removeAttribute("aria-busy");
});

// What was typed and not sent is there again when this tab comes back to the page.
const draftName = () => page.dataset.path + location.search;
const stateOf = (field) => (field.matches("[type=checkbox], [type=radio]") ? "checked" : "value");
const fieldId = (field) => [field.form?.id, field.form?.getAttribute("action"), field.name, stateOf(field) === "checked" && field.value].join();

function fieldsToKeep() {
  return [...page.querySelectorAll("input:not([type=hidden], [type=file]), select, textarea")]
    .filter((field) => field.form?.matches("[id][method=post]") && field.form !== sent.form);
}

function isTyped(field) {
  if (field.options) return field.selectedIndex !== Math.max([...field.options].findIndex((each) => each.defaultSelected), 0);
  return stateOf(field) === "checked" ? field.checked !== field.defaultChecked : field.value !== field.defaultValue;
}

addEventListener("pagehide", () => {
  const draft = fieldsToKeep().filter(isTyped).map((field) => [fieldId(field), field[stateOf(field)]]);
  if (draft.length) sessionStorage.setItem(draftName(), JSON.stringify(draft));
  else sessionStorage.removeItem(draftName());
});
document.addEventListener("click", ({ target }) => {
  if (target.matches("[data-cancels]")) target.closest("form").reset();
});

// A way forward sends the form again, with whatever has been changed in it since.
document.addEventListener("formdata", ({ target, formData }) => {
  if (!target.matches(".ways form")) return;
  const changed = fieldsToKeep().filter((field) => field.form.action === target.action && isTyped(field));
  for (const { form, name } of changed) {
    for (const each of [name, `was:${name}`]) {
      formData.delete(each);
      for (const value of new FormData(form).getAll(each)) formData.append(each, value);
    }
  }
});

function reveal(field) {
  for (let fold = field; (fold = fold.parentElement.closest("details")); ) fold.open = true;
}

function restoreDraft() {
  const draft = new Map(JSON.parse(sessionStorage.getItem(draftName()) ?? "[]"));
  for (const field of fieldsToKeep().filter((each) => draft.has(fieldId(each)))) {
    field[stateOf(field)] = draft.get(fieldId(field));
    reveal(field);
    field.dispatchEvent(new Event("input", { bubbles: true }));
  }
}

restoreDraft();
page.querySelectorAll("[aria-invalid]").forEach(reveal);
showHelpers();
setTimeout(follow, POLL / 4);
