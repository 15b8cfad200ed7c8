// Keeps the game in the browser's storage, decoded. A return visit then has nothing to download or
// to decode, and needs no network. The page fills the store, and worker.js serves from it.
//
// Releases cannot mix. A page names its pieces by their contents, and is stored only after them.

const WORKER_PATIENCE_MS = 200;
const SCOPE = release && new URL(".", location).href;
const STORE_PREFIX = `sverl-tac-toe ${SCOPE} `;
const STORE = `${STORE_PREFIX}pieces`;
const TYPES = { wasm: "application/wasm", mjs: "text/javascript", tar: "application/x-tar" };

const typeOf = (file) => TYPES[file.split(".").pop()];
const noStore = (error) => console.warn("The game will not work offline here:", error);

/** Undefined in the one file, over plain HTTP, and wherever storage is denied. */
const store = (async () => (release ? caches.open(STORE) : undefined))().catch(noStore);

const workerInCharge = store.then(async (cache) => {
  if (!cache) return;
  const { serviceWorker } = navigator;
  const tookCharge = new Promise((resolve) => serviceWorker.addEventListener("controllerchange", resolve));
  if (serviceWorker.controller) return;
  await serviceWorker.register("worker.js");
  await tookCharge;
}).catch(noStore);

/** The stored reply for a file, if there is one. */
const storedReply = (file) => store.then((cache) => cache?.match(file)).catch(noStore);

/** Returns whether the file could be stored. */
function storeFile(file, bytes) {
  const put = (cache) => cache.put(file, new Response(bytes, { headers: { "Content-Type": typeOf(file) } }));
  return store.then((cache) => cache && put(cache).then(() => true)).catch(noStore);
}

/** Whether the worker will answer for what is stored. It is not waited for long. */
async function workerServes() {
  await Promise.race([workerInCharge, new Promise((resolve) => setTimeout(resolve, WORKER_PATIENCE_MS))]);
  return Boolean(navigator.serviceWorker?.controller);
}

/** Stores the page if all these pieces of it are stored, and then drops every other release. */
async function storePage(pieces) {
  const cache = await store;
  if (!cache || !(await Promise.all(pieces.map((piece) => piece.isStored))).every(Boolean)) return;
  await navigator.serviceWorker.register("worker.js");
  if ((await (await cache.match(SCOPE))?.text())?.includes(release)) return;
  const html = await (await fetch("index.html", { cache: "no-cache" })).text();
  if (!html.includes(release)) return; // The server has moved on to another release.
  const extras = ["favicon.png", "manifest.json"];
  await cache.addAll(extras).catch(console.warn);
  await cache.put(SCOPE, new Response(html, { headers: { "Content-Type": "text/html" } }));
  const needed = ["", ...extras, ...pieces.map(({ file }) => file)].map((file) => SCOPE + file);
  for (const { url } of await cache.keys()) if (!needed.includes(url)) await cache.delete(url);
  for (const name of await caches.keys()) if (name.startsWith(STORE_PREFIX) && name !== STORE) await caches.delete(name);
}
