// The screen that covers the game while it loads, and when it fails.

const element = (id) => document.getElementById(id);
const [game, canvas, layer, liveRegion, cover, stage] = ["game", "canvas", "outline", "spoken", "cover", "stage"].map(element);
const lessMotion = matchMedia("(prefers-reduced-motion: reduce)");
const framed = window.top !== window;
const onDisk = !/^https?:$/.test(location.protocol); // Android opens files as "content:".
const oneFile = document.querySelector("meta[name=one-file]")?.content;
const releaseOf = (page) => page.querySelector("meta[name=archive]")?.content;
const release = releaseOf(document); // Empty in the one file, which needs no other.
const isReturnVisit = ifAllowed(() => navigator.serviceWorker?.controller?.scriptURL.endsWith(
  location.pathname.replace(/[^/]*$/, "worker.js"),
));
const reloaded = performance.getEntriesByType("navigation")[0]?.type === "reload";

const fetchUnwatched = fetch.bind(window); // The light site takes any other failed fetch for fatal.

const STALLED_AFTER_MS = 10000;
const TROUBLE = {
  disk: "A browser will not run this page straight from the disk. In this folder, run " +
    "“python3 -m http.server”, then open http://127.0.0.1:8000/.",
  incomplete: "This file is incomplete or damaged. Get a new copy of it.",
  connection: "The download was cut off. Check your connection, then reload.",
  refused: "The server would not send a part of the game. Reload, or try again later.",
  signIn: "The network sent something else in place of the game, perhaps a sign-in page. " +
    "Sign in, then reload.",
  sandbox: "The game could not be downloaded in this frame. Its sandbox needs allow-same-origin.",
  browser: "This browser cannot run the game. Try a recent Chrome, Edge, Firefox or Safari.",
  start: "Sorry, the game could not start.",
  stopped: "Sorry, the game stopped.",
};

let started = false;
let stallTimer;
let mayUncover = () => true; // pictures.js may hold the cover for a few frames more.

/** Runs `work`, which uses storage. Where that is denied, nothing is stored. */
function ifAllowed(work) {
  try {
    return work();
  } catch (error) {
    console.warn(error);
  }
}

/** Says something that reloading may cure, or with "", takes it back. */
function advise(words) {
  element("cover-message").textContent = words;
  element("reload").hidden = !words;
  cover.classList.toggle("stalled", Boolean(words));
}

/** Shows how far the download is: a share of 1, or null when the total is unknown. */
function showProgress(share, words) {
  if (started || cover.classList.contains("failed")) return;
  if (share !== null) element("cover-bar").value = share;
  element("cover-progress").textContent = words;
  advise("");
  clearTimeout(stallTimer);
  if (share !== 1) stallTimer = setTimeout(advise, STALLED_AFTER_MS, "Nothing has arrived for a while.");
}

/** The first failure is the cause, so later ones are not shown. */
function showFailure(detail, words = started ? TROUBLE.stopped : TROUBLE.start) {
  console.error(detail);
  if (cover.classList.contains("failed")) return;
  clearTimeout(stallTimer);
  cover.classList.add("failed");
  [cover.hidden, layer.hidden] = [false, true];
  advise(words);
  element("cover-detail").textContent = detail;
}

/** For every frame, since a game that is still running overrules a stray error. */
function uncover() {
  if (cover.hidden || !mayUncover()) return;
  clearTimeout(stallTimer);
  cover.classList.remove("failed");
  [cover.hidden, layer.hidden] = [true, false];
  showOutline(host.state);
  if (!started && (!framed || document.hasFocus())) takeKeys();
  if (!started) dispatchEvent(new Event("gamestart"));
  started = true;
}

/** Has screen readers say what has just happened. */
const speak = (words) => liveRegion.replaceChildren(words);

element("reload").onclick = () => location.reload();

if (onDisk && release) {
  showFailure("", TROUBLE.disk);
  if (oneFile) {
    const link = Object.assign(document.createElement("a"), { href: oneFile + location.hash, textContent: oneFile });
    element("cover-message").replaceChildren("This page needs a web server. To play from the disk, open ", link, ".");
  }
  element("reload").hidden = true;
  stop(); // The loader is further down the page, and is never reached.
  return;
}

// Every other file is named for its contents, but this page may itself come from a cache.
// On a return visit, the service worker has asked the server already.
if (release && !reloaded && !isReturnVisit) {
  fetch(location.href.split(/[?#]/)[0], { cache: "no-cache" })
    .then((reply) => reply.text())
    .then((html) => releaseOf(new DOMParser().parseFromString(html, "text/html")))
    .then((newest) => newest && newest !== release && location.reload())
    .catch(() => {}); // Offline, the cached game is the best there is.
}
