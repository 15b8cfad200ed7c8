// The page behind the canvas: a real, invisible element for each part of the game's outline, which
// game/picture/outline.py describes. The game says what they are, where they are and what they say.

const ELEMENTS = {
  title: ["h1"],
  heading: ["h2"],
  paragraph: ["p"],
  table: ["table"],
  button: ["button"],
  choice: ["button", null, "aria-pressed"],
  tab: ["button", "tab", "aria-selected"],
  scroller: ["div"],
};
/** For each of the game's roles: a tag, an ARIA role, and the attribute that says that it is lit. */
const elementFor = (role) => ELEMENTS[role] ?? ["div", role];

const records = new WeakMap([[layer, { children: new Map() }]]); // What each element last showed.
const named = new Map(); // The elements that can have the focus, by the game's names for them.
const scrollers = [];
let focusName = "";
let isRearranging = false;
let touched = null; // A touch sends no more events once its element has left the page.

const keyOf = (role, name, counts) =>
  name === null ? `${role} ${(counts[role] = (counts[role] ?? 0) + 1)}` : `${role}: ${name}`;

function newElement(role, name) {
  const [tag, ariaRole] = elementFor(role);
  const made = document.createElement(tag);
  if (ariaRole) made.setAttribute("role", ariaRole);
  if (role === "dialog") made.setAttribute("aria-modal", "true");
  if (name !== null) made.tabIndex = -1;
  records.set(made, { name, children: new Map() });
  return made;
}

function fillTable(table, rows) {
  const body = document.createElement("tbody");
  rows.forEach((texts, row) => body.insertRow().append(...texts.map((textContent, column) =>
    row && column
      ? Object.assign(document.createElement("td"), { textContent })
      : Object.assign(document.createElement("th"), { textContent, scope: row ? "row" : "col" }))));
  table.replaceChildren(body);
}

/** Brings an element up to date with its part. `left` and `top` are its parent's. */
function update(shown, [role, text, [x, y, width, height], name, lit, enabled, parts, rows, scroll], left, top) {
  const record = records.get(shown);
  const changes = (field, value) => record[field] !== value && ((record[field] = value), true);
  const [tag, , litAttribute] = elementFor(role);
  const [l, t, w, h] = [x - left, y - top, width, height].map((pixels) => pixels / host.ratio());
  const reach = role === "scroller" ? `; --reach: ${h + scroll[1] / host.ratio()}px` : "";
  if (changes("place", `left: ${l}px; top: ${t}px; width: ${w}px; height: ${h}px${reach}`)) {
    shown.style.cssText = record.place;
  }
  if (changes("text", text)) {
    if (tag !== "div" && tag !== "table") shown.textContent = text;
    else if (text) shown.setAttribute("aria-label", text);
    else shown.removeAttribute("aria-label");
  }
  if (litAttribute && changes("lit", lit)) shown.setAttribute(litAttribute, lit);
  if (tag === "button" && changes("enabled", enabled)) {
    shown.setAttribute("aria-disabled", !enabled); // Unlike `disabled`, it keeps the focus.
    shown.tabIndex = enabled ? 0 : -1;
  }
  if (tag === "table" && changes("rows", JSON.stringify(rows))) fillTable(shown, rows);
  if (name !== null) named.set(name, shown);
  if (role === "scroller") {
    shown.className = role;
    if (changes("scroll", scroll[0] / host.ratio()) || record.scroll) scrollers.push(shown);
  }
  if (tag === "div") arrange(shown, parts, x, y);
}

/** Gives `parent` an element for each part. A part that was there before has the same element. */
function arrange(parent, parts, left, top) {
  const [known, counts] = [records.get(parent).children, {}];
  const wanted = parts.map((part) => {
    const [role, , , name] = part;
    const key = keyOf(role, name, counts);
    if (!known.has(key)) known.set(key, newElement(role, name));
    update(known.get(key), part, left, top);
    return known.get(key);
  });
  for (const child of [...parent.children]) {
    if (wanted.includes(child)) child.hidden &&= false;
    else if (child.contains(touched)) child.hidden = true;
    else if (child !== liveRegion) child.remove();
  }
  let next = parent.firstChild;
  for (const child of wanted) {
    while (next?.hidden) next = next.nextSibling;
    if (child === next) next = next.nextSibling;
    else parent.insertBefore(child, next);
  }
}

const openDialog = () => layer.querySelector("[aria-modal]:not([hidden])");

function showOutline({ outline, focus }) {
  const hadKeys = hasKeys();
  named.clear();
  isRearranging = true;
  arrange(layer, outline, 0, 0);
  isRearranging = false;
  for (const scroller of scrollers.splice(0)) scroller.scrollTop = records.get(scroller).scroll;
  const speaker = openDialog() ?? game; // A screen reader may ignore all that is outside a dialog.
  if (liveRegion.parentNode !== speaker) speaker.append(liveRegion), speak("");
  focusName = focus;
  if (hadKeys) takeKeys();
}

// The focus. The browser moves it for Tab and for screen readers, and the game for all else.

const hasKeys = () => document.hasFocus() && layer.contains(document.activeElement);

/** Gives the browser's focus to what has the game's or, before the game is up, to its picture. */
function takeKeys() {
  const wanted = cover.hidden ? named.get(focusName) ?? named.get("") : stage;
  if (document.hasFocus() && wanted === document.activeElement) return;
  isRearranging = true;
  wanted?.focus({ preventScroll: true });
  isRearranging = false;
}

function tellFocus(focused) {
  if (!isRearranging) news.push(["focused", (focusName = records.get(focused)?.name ?? "")]);
}

layer.addEventListener("focusin", ({ target }) => tellFocus(target));
layer.addEventListener("focusout", ({ relatedTarget }) => layer.contains(relatedTarget) || tellFocus(null));

/** In a dialog, Tab goes round. */
function holdTab(event) {
  const stops = [...(openDialog()?.querySelectorAll("[tabindex='0']") ?? [])];
  const [first, last] = event.shiftKey ? [stops.at(-1), stops[0]] : [stops[0], stops.at(-1)];
  const isAtEnd = event.target === last || (event.shiftKey && event.target === named.get(""));
  if (!first || !isAtEnd) return;
  event.preventDefault();
  first.focus();
}

layer.addEventListener("scroll", ({ target }) => {
  const record = records.get(target);
  if (Math.abs(target.scrollTop - record.scroll) < 1.5) return; // That was the game's own doing.
  news.push(["scrolled", (record.scroll = target.scrollTop) * host.ratio()]);
}, true);

// Presses. The game follows the mouse and fingers itself, so their clicks are ignored here. A screen
// reader may imitate the mouse, but it cannot make it hover.

let isMouseClick = false;

addEventListener("mousedown", (event) => {
  if (!layer.contains(event.target)) return;
  isMouseClick = event.target.matches(":hover");
  if (!isMouseClick) event.stopImmediatePropagation();
}, true);

layer.addEventListener("click", ({ target, detail }) => {
  const isFollowed = isMouseClick && detail > 0;
  isMouseClick = false;
  if (isFollowed || !target.matches("button")) return;
  target.focus({ preventScroll: true });
  news.push(["pressed", records.get(target).name]);
});

addEventListener("touchstart", ({ target }) => (touched = target), true);
for (const kind of ["touchend", "touchcancel"]) addEventListener(kind, () => (touched = null), true);
