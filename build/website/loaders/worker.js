// The service worker. It answers from the store that offline.js fills, and never writes to it.

const PATIENCE_MS = 3000;
const PAGE = registration.scope;
const stored = (address) => caches.match(address, { cacheName: `sverl-tac-toe ${PAGE} pieces` });

/** The server's page, so that a new release arrives at once. Failing that, the stored one. */
async function newestPage(request) {
  const asked = fetch(request, { cache: "no-cache" });
  const kept = await stored(PAGE);
  if (!kept) return asked;
  const tooSlow = new Promise((resolve) => setTimeout(resolve, PATIENCE_MS, kept));
  return Promise.race([asked.then((reply) => (reply.status < 500 ? reply : kept), () => kept), tooSlow]);
}

addEventListener("install", () => skipWaiting());
addEventListener("activate", (event) => event.waitUntil(clients.claim()));
addEventListener("fetch", (event) => {
  const { request } = event;
  const file = request.url.split(/[?#]/)[0].replace(PAGE, "");
  if (request.mode === "navigate" && ["", "index.html"].includes(file)) {
    event.respondWith(newestPage(request));
  } else if (/^sverl-.*\.(wasm|mjs)$/.test(file)) {
    event.respondWith(stored(request.url).then((reply) => reply ?? Response.error()));
  } else if (["favicon.png", "manifest.json"].includes(file)) {
    event.respondWith(fetch(request).catch(() => stored(request.url)));
  }
});
