// The user's files: picked or dropped, read by the game, and kept for a reload.

const MAX_FILE_BYTES = 20000000; // The reader's MAX_BYTES. It words the refusal.
const MOST_UNKEPT_FILES = 8; // More than the game takes at once, so that it can say so.
const STORAGE_PATIENCE_MS = 10000; // The game waits for what was kept, but not for ever.
const FORGET_AFTER_MS = 7 * 24 * 3600 * 1000; // For the files of tabs that have been closed.

const picker = element("picker");
const files = new Map(); // By id: { name, bytes, time }. Only a file that was ever kept has a time.
let keptIds = [];

/** Announces files that were dropped or picked together. */
async function offerFiles(chosen) {
  const ids = [];
  for (const file of chosen.slice(0, MOST_UNKEPT_FILES)) {
    try {
      const bytes = new Uint8Array(await file.slice(0, MAX_FILE_BYTES + 1).arrayBuffer());
      ids.push(1 + Math.floor(Math.random() * 2 ** 30)); // Unlike any other tab's.
      files.set(ids.at(-1), { name: file.name, bytes });
    } catch {
      return news.push(["cancelled"], ["problem", `Could not read ${file.name}.`]);
    }
  }
  const unkept = [...files.keys()].filter((id) => !files.get(id).time);
  for (const old of unkept.slice(0, -MOST_UNKEPT_FILES)) files.delete(old);
  if (ids.length) news.push(["files", ids.map(describe)]);
}

const describe = (id) => [id, files.get(id).name];

function readAsBase64(id) {
  const bytes = files.get(id)?.bytes ?? new Uint8Array();
  if (bytes.toBase64) return bytes.toBase64();
  return btoa(new TextDecoder("utf-16le").decode(new Uint16Array(bytes))); // A character a byte.
}

picker.onchange = () => {
  offerFiles([...picker.files]);
  picker.value = ""; // So that the same file can be picked again.
};
picker.addEventListener("cancel", () => news.push(["cancelled"]));
addEventListener("dragover", (event) => event.preventDefault());
addEventListener("drop", (event) => {
  event.preventDefault();
  offerFiles([...event.dataTransfer.files]);
});

function pickFile() {
  asGesture(() => {
    try {
      picker.showPicker();
    } catch {
      news.push(["cancelled"], ["problem", "The browser would not ask for a file. Drop one on the game."]);
    }
  });
}

let database;
const outcome = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

/** Runs `work` on the stored files. Where storage is denied, nothing is kept. */
async function withStore(work) {
  try {
    database ??= outcome(Object.assign(indexedDB.open("sverl-tac-toe"), {
      onupgradeneeded: ({ target }) => target.result.createObjectStore("files").createIndex("time", "time"),
    }));
    await work((await database).transaction("files", "readwrite").objectStore("files"));
  } catch (error) {
    console.warn(error);
  }
}

function keep(json) {
  if (json === wanted.kept) return;
  setForReload({ kept: json });
  const [before, now] = [keptIds, JSON.parse(json).files.filter((id) => files.has(id))];
  keptIds = now;
  for (const id of before.filter((id) => !now.includes(id))) withStore((store) => store.delete(id));
  for (const id of now.filter((id) => !before.includes(id))) {
    files.get(id).time = Date.now();
    withStore(async (store) => {
      store.put(files.get(id), id);
      const stale = IDBKeyRange.upperBound(Date.now() - FORGET_AFTER_MS);
      for (const old of await outcome(store.index("time").getAllKeys(stale))) store.delete(old);
    });
  }
}

/** The news of what this tab kept before it was reloaded, with those of its files that survive. */
async function restoreKept() {
  if (!wanted.kept) return [];
  const { memo, files: ids } = JSON.parse(wanted.kept);
  const fetched = ids.map((id) => withStore(async (store) => {
    const file = await outcome(store.get(id));
    if (file) files.set(id, file);
  }));
  const tooSlow = new Promise((resolve) => setTimeout(resolve, STORAGE_PATIENCE_MS));
  await Promise.race([Promise.all(fetched), tooSlow]);
  keptIds = ids.filter((id) => files.has(id));
  return [["kept", memo, keptIds.map(describe)]];
}
