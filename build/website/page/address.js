// The address bar holds the link, and this tab's history entry holds what else a reload needs.

const RETRY_MS = 1000;
const addressOf = (link) => location.href.split(/[?#]/)[0] + (link && "#" + link);

let knownHash = null; // The fragment as we last saw or left it. Any other is an edit by the user.
let wanted = { link: "", kept: null };
let retryTimer;

/** The fragment, if the game has not seen it yet. */
function editedLink() {
  return location.hash === knownHash ? null : (knownHash = location.hash);
}

/** Sets `link` or `kept`, which is any JSON and comes back as `history.state.kept`. */
function remember(change) {
  Object.assign(wanted, change);
  queueMicrotask(writeAddress);
}

function writeAddress() {
  clearTimeout(retryTimer);
  const { link, kept } = wanted;
  const written = location.hash.slice(1) === link && (history.state?.kept ?? null) === kept;
  if (written || location.hash !== knownHash) return;
  try {
    history.replaceState({ kept }, "", addressOf(link));
  } catch (error) {
    console.warn(error);
  }
  knownHash = location.hash;
  retryTimer = setTimeout(writeAddress, RETRY_MS); // Browsers ration that call, some silently.
}
