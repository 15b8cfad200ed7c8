// What the light site does about pygbag's runtime, whose own tag is in pygbag.html.

// Read by the runtime: leave the canvas's CSS alone, and do not ask before closing the tab.
window.config = { user_canvas_managed: 1, can_close: 1 };

// The runtime takes the query and fragment as Python's command line, so a crafted link could make
// it download and run someone else's code. Hide both until it has finished looking, in the history
// entry, where an early reload finds them...
let isLooking = true;
function placeAddress() {
  const { hidden, ...entry } = history.state ?? {};
  const address = hidden ?? location.href;
  if (isLooking) history.replaceState({ ...entry, hidden: address }, "", addressOf(""));
  else if (hidden) history.replaceState(entry, "", address);
}
try {
  placeAddress();
} catch (error) {
  showFailure(String(error));
  stop();
  return;
}
addEventListener("popstate", placeAddress); // The user has changed the link, or has gone back.
addEventListener("load", () => setTimeout(() => {
  isLooking = false;
  placeAddress();
}));
// ...and discard what it saw, since the window that opened us can set a fragment at any time.
window.custom_onload = () => Object.assign(Module.PyConfig, { argv: [""], orig_argv: [""] });

// The runtime gives the canvas the keyboard whenever the pointer comes in. That would take the
// focus from a control, and in a frame turn typing meant for the page around it into moves.
canvas.focus = () => {};

// The runtime swallows most failed downloads, so watch them go by. Their sizes are the CDN's to
// change, so the progress is a count of bytes and not a share.
let downloaded = 0;
function count(bytes) {
  downloaded += bytes;
  showProgress(null, `${(downloaded / 1e6).toFixed(1)} MB so far`);
}
count(0);

function checkReply(url, status, type) {
  if (status >= 400) showFailure(`${url}: HTTP ${status}`, TROUBLE.refused);
  else if (type?.startsWith("text/html")) showFailure(String(url), TROUBLE.signIn);
}

const plainFetch = window.fetch;
window.fetch = (url, options) => {
  const pending = plainFetch(url, options);
  pending
    .then(async (reply) => {
      checkReply(url, reply.status, reply.headers.get("Content-Type"));
      const reader = reply.clone().body?.getReader();
      for (let part; (part = await reader?.read())?.value; ) count(part.value.length);
    })
    .catch(() => showFailure(String(url), TROUBLE.connection));
  return pending;
};

const plainOpen = XMLHttpRequest.prototype.open;
XMLHttpRequest.prototype.open = function (...request) {
  let counted = 0;
  this.addEventListener("progress", ({ loaded }) => count(-counted + (counted = loaded)));
  this.addEventListener("load", () => checkReply(request[1], this.status, this.getResponseHeader("Content-Type")));
  this.addEventListener("error", () => showFailure(String(request[1]), TROUBLE.connection));
  return plainOpen.apply(this, request);
};

// Being first in line lets these keep errors from the runtime's own listeners, which call alert().
addEventListener("error", (event) => {
  event.stopImmediatePropagation();
  if (event.target.src) showFailure(event.target.src, TROUBLE.connection);
  else showFailure(event.message ?? "Error");
}, true);
addEventListener("unhandledrejection", (event) => {
  event.stopImmediatePropagation();
  showFailure(event.reason?.message ?? String(event.reason));
}, true);
