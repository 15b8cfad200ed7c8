// The service worker, which keeps one release for use with no network. bundle.py declares RELEASE,
// and FILES, which gives the hash of each file but the page.
//
// Releases cannot mix. The page names its parts by their contents, and it is only ever stored
// together with all of them.

const PATIENCE_MS = 3000;
const PREFIX = `sverl-tac-toe ${registration.scope} `;
const CACHE = PREFIX + RELEASE;
const PAGE = registration.scope;

async function keepRelease() {
  const page = await fetch("index.html", { cache: "no-cache" });
  const html = await page.text();
  if (!html.includes(RELEASE)) throw new Error("The server has moved on to another release.");
  const cache = await caches.open(CACHE);
  await Promise.all(Object.entries(FILES).map(async ([file, integrity]) => {
    const unchanged = file.startsWith("sverl-") && (await caches.match(file));
    const fromCache = () => fetch(file, { integrity, cache: "force-cache" });
    const fromServer = () => fetch(file, { integrity, cache: "reload" });
    await cache.put(file, unchanged || (await fromCache().catch(fromServer)));
  }));
  await cache.put(PAGE, new Response(html, { headers: { "Content-Type": "text/html" } }));
  await skipWaiting();
}

async function dropOtherReleases() {
  const others = (await caches.keys()).filter((name) => name.startsWith(PREFIX) && name !== CACHE);
  await Promise.all(others.map((name) => caches.delete(name)));
}

/** The server's page, so that a new release arrives at once. Failing that, the one that is kept. */
async function newestPage(request) {
  const asked = fetch(request, { cache: "no-cache" });
  const kept = await caches.match(PAGE, { cacheName: CACHE });
  if (!kept) return asked;
  const tooSlow = new Promise((resolve) => setTimeout(resolve, PATIENCE_MS, kept));
  return Promise.race([asked.then((reply) => (reply.status < 500 ? reply : kept), () => kept), tooSlow]);
}

/** The interpreter's machine code goes with the copy in the ordinary cache, so that comes first. */
async function keptFile(file, request) {
  if (file.endsWith(".wasm") && request.cache === "default") {
    const cached = await fetch(file, { cache: "only-if-cached", mode: "same-origin" }).catch(() => {});
    if (cached?.ok && cached.headers.get("Content-Type") === "application/wasm") return cached;
  }
  return (await caches.match(file, { cacheName: CACHE })) ?? fetch(request);
}

addEventListener("install", (event) => event.waitUntil(keepRelease()));
addEventListener("activate", (event) => event.waitUntil(dropOtherReleases()));
addEventListener("fetch", (event) => {
  const { request } = event;
  const file = request.url.split(/[?#]/)[0].replace(PAGE, "");
  if (request.mode === "navigate" && ["", "index.html"].includes(file)) {
    event.respondWith(newestPage(request));
  } else if (Object.hasOwn(FILES, file)) {
    event.respondWith(keptFile(file, request));
  }
});
