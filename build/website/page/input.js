// SDL takes every key, wheel and touch, and cancels what the browser would have done.
// These listeners come before its own, and decide what it gets.

const intercept = (kind, listener) =>
  addEventListener(kind, (event) => imitating || listener(event), { capture: true, passive: false });
const leaveToBrowser = (event) => event.stopImmediatePropagation();

// SDL asks the canvas for the mouse and fingers. It must hear them over the outline too.
canvas.addEventListener = game.addEventListener.bind(game);
canvas.removeEventListener = game.removeEventListener.bind(game);

let imitating = false;
/** Hands SDL an event that did not happen. */
function imitate(event) {
  imitating = true;
  game.dispatchEvent(event);
  imitating = false;
}

/** A click of a mouse button, after which the mouse leaves. `place` has clientX and clientY. */
function imitateClick(place, button) {
  for (const kind of ["mousemove", "mousedown", "mouseup", "mouseleave"]) {
    imitate(new MouseEvent(kind, { ...place, button, bubbles: kind !== "mouseleave" }));
  }
}

/** A tap. It is not made as a TouchEvent, since not every browser can make one. */
function imitateTap(place) {
  for (const kind of ["touchstart", "touchend"]) {
    const touch = [{ identifier: 0, ...place }];
    const down = kind === "touchstart" ? touch : [];
    imitate(Object.assign(new Event(kind), { touches: down, targetTouches: down, changedTouches: touch }));
  }
}

/** The whole press of the key that went down in this event. */
function imitateKey({ key, code, keyCode, location, shiftKey }) {
  const details = { key, code, keyCode, location, shiftKey, bubbles: true };
  imitate(new KeyboardEvent("keydown", details));
  if (key.length === 1) imitate(new KeyboardEvent("keypress", { ...details, charCode: key.charCodeAt(0) }));
  imitate(new KeyboardEvent("keyup", details));
}

// SDL puts a click where it last saw the mouse, and has not seen one that rested on the cover.
intercept("mousedown", (event) => {
  if (!game.contains(event.target)) return;
  event.preventDefault(); // The mouse gives no control the focus.
  imitate(new MouseEvent("mousemove", { clientX: event.clientX, clientY: event.clientY }));
});

// Keys

let onCoveredKey = () => {}; // pictures.js takes the keys that are pressed before the game is up.

function belongsToBrowser(event) {
  const typesBracket = event.altKey && ["[", "]"].includes(event.key); // As on German keyboards.
  const shortcut = (event.ctrlKey || event.metaKey || event.altKey) && !typesBracket;
  return shortcut || /^F\d+$/.test(event.key);
}

/** Ctrl+Z or Cmd+Z. Where the layout has no Latin letters, it goes by the key's place. */
function isUndo(event) {
  const isZ = /^[ -~]$/.test(event.key) ? /z/i.test(event.key) : event.code === "KeyZ";
  return isZ && (event.ctrlKey || event.metaKey) && !event.altKey;
}

/** Sent whole, since SDL has not seen Ctrl go down, and a Mac never says that Z came up. */
function sendUndo() {
  const control = { key: "Control", code: "ControlLeft", keyCode: 17, bubbles: true };
  const z = { key: "z", code: "KeyZ", keyCode: 90, bubbles: true };
  for (const key of [control, z]) imitate(new KeyboardEvent("keydown", key));
  for (const key of [z, control]) imitate(new KeyboardEvent("keyup", key));
}

const pressesButton = ({ key, target }) => ["Enter", " "].includes(key) && target.matches?.("button");

for (const kind of ["keydown", "keypress"]) {
  intercept(kind, (event) => {
    const covered = !cover.hidden || offer.open;
    const isBrowsers = covered || belongsToBrowser(event) || event.key === "Tab" || pressesButton(event);
    if (isBrowsers) leaveToBrowser(event);
    if (kind !== "keydown" || offer.open) return;
    if (covered) return onCoveredKey(event);
    if (event.key === "Tab") holdTab(event);
    if (event.repeat && pressesButton(event)) event.preventDefault();
    if (!isBrowsers && event.key !== "Shift" && !hasKeys()) takeKeys();
    if (isUndo(event)) {
      event.preventDefault();
      sendUndo();
    }
  });
}

// SDL must see every key come up, but if it cancelled Space, Firefox would not press the button.
intercept("keyup", (event) => (event.preventDefault = () => {}));

// The click that would have brought the keys to a frame is cancelled.
game.addEventListener("pointerdown", () => hasKeys() || takeKeys());

// Wheel and touch. In a frame they scroll the page around it, except over a part that scrolls.

function scrollsHost({ clientX, clientY }) {
  const [left, top, width, height] = host.state?.scrolls ?? [0, 0, 0, 0];
  const [x, y] = [clientX * host.ratio() - left, clientY * host.ratio() - top];
  return framed && !(x >= 0 && x < width && y >= 0 && y < height);
}

intercept("wheel", (event) => (event.ctrlKey || scrollsHost(event)) && leaveToBrowser(event));

// SDL sees such a touch begin, since it may be a tap, but can neither cancel it nor follow it.
const TAP_PIXELS = 10;
let hostTouch = null;

/** SDL would take the end of any touch for a tap. The game forgets a press that has left. */
const abandonTouch = () => imitate(new MouseEvent("mouseleave"));

intercept("touchstart", (event) => {
  const { screenX, screenY } = event.changedTouches[0];
  hostTouch = scrollsHost(event.changedTouches[0]) ? { screenX, screenY } : null;
  if (hostTouch) event.preventDefault = () => {};
});
intercept("touchmove", (event) => {
  if (!hostTouch) return;
  leaveToBrowser(event);
  const { screenX, screenY } = event.changedTouches[0];
  if (Math.hypot(screenX - hostTouch.screenX, screenY - hostTouch.screenY) > TAP_PIXELS) abandonTouch();
});
intercept("touchcancel", abandonTouch);

// Gestures. The game acts a frame or more after a key or a tap, when WebKit no longer counts it as
// the user's doing. It does count a timer that the key or the tap started, for up to a second.

const GESTURE_DELAYS_MS = [40, 80, 150, 300, 600, 950];
const gestureJobs = [];
let gestureTimers = 0;

function asGesture(job) {
  if (gestureTimers) gestureJobs.push(job);
  else job();
}

for (const kind of ["keydown", "mouseup", "touchend", "click"]) {
  game.addEventListener(kind, () => {
    if (imitating) return;
    for (const delay of GESTURE_DELAYS_MS) {
      gestureTimers++;
      setTimeout(() => {
        gestureTimers--;
        for (const job of gestureJobs.splice(0)) job();
      }, delay);
    }
  });
}
