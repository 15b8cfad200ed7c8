// What a reload brings back. The address bar holds the link, and the tab's history entry holds the
// rest. Reloading the page around a frame resets both, so a frame also copies them to the session.

const RETRY_MS = 1000;
const addressOf = (link) => location.href.split(/[?#]/)[0] + (link && "#" + link);

/** Tells this frame from others: by the page that holds it, its place there, and its first address. */
function frameName() {
  const place = [];
  for (let frame = window; frame !== top; frame = frame.parent) {
    place.push(Array.from({ length: frame.parent.length }, (_, at) => frame.parent[at]).indexOf(frame));
  }
  return JSON.stringify(["sverl-tac-toe", document.referrer, place, location.href]);
}

const slot = framed ? history.state?.slot ?? frameName() : undefined;
if (framed && !history.state) {
  ifAllowed(() => {
    const { link, kept } = JSON.parse(sessionStorage.getItem(slot)) ?? {};
    history.replaceState({ kept, slot }, "", link === undefined ? location.href : addressOf(link));
  });
}

let knownHash = null; // The fragment as we last saw or left it. Any other is an edit by the user.
const wanted = { link: "", kept: history.state?.kept ?? null };
let retryTimer;

/** The fragment, if the game has not seen it yet. */
function editedLink() {
  if (location.hash === knownHash) return null;
  wanted.link = location.hash.slice(1); // Until the game has its own spelling of it.
  return (knownHash = location.hash);
}

// The light site hides the address in the history entry for a while: see loaders/pygbag.js.
const earlyLink = () => new URL(history.state?.hidden ?? location.href).hash.slice(1);

/** Sets the link that the game will start from. Returns false if it is too late for that. */
function setEarlyLink(link) {
  if (knownHash !== null) return false;
  ifAllowed(() => {
    if (history.state?.hidden) history.replaceState({ ...history.state, hidden: addressOf(link) }, "");
    else history.replaceState(history.state, "", addressOf(link));
  });
  if (framed) ifAllowed(() => sessionStorage.setItem(slot, JSON.stringify({ ...wanted, link })));
  return earlyLink() === link;
}

/** Sets `link`, or `kept`, which is the text that the game wants back after a reload. */
function setForReload(change) {
  Object.assign(wanted, change);
  queueMicrotask(writeAddress);
}

function writeAddress() {
  clearTimeout(retryTimer);
  if (location.hash !== knownHash) return;
  const { link, kept } = wanted;
  const entry = history.state ?? {};
  if (location.hash.slice(1) === link && (entry.kept ?? null) === kept && entry.slot === slot) return;
  if (framed) ifAllowed(() => sessionStorage.setItem(slot, JSON.stringify(wanted)));
  ifAllowed(() => history.replaceState({ kept, slot }, "", addressOf(link)));
  knownHash = location.hash;
  retryTimer = setTimeout(writeAddress, RETRY_MS); // Browsers ration that call, some silently.
}
