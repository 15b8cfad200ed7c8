// The user's files: picked or dropped, read by the game in parts, and kept for a reload.

const MAX_FILE_BYTES = 20000000; // The reader's MAX_BYTES. It words the refusal.
const MOST_UNKEPT_FILES = 4;
const STORAGE_PATIENCE_MS = 10000; // The game waits for what was kept, but not for ever.
const FORGET_AFTER_MS = 7 * 24 * 3600 * 1000; // For the files of tabs that have been closed.

const picker = element("picker");
const files = new Map(); // By id: { name, bytes, time }. Only a file that was ever kept has a time.
let keptIds = [];

async function offerFile(file) {
  if (!file) return;
  try {
    const bytes = new Uint8Array(await file.slice(0, MAX_FILE_BYTES + 1).arrayBuffer());
    const id = 1 + Math.floor(Math.random() * 2 ** 30); // Unlike any other tab's.
    files.set(id, { name: file.name, bytes });
    const unkept = [...files.keys()].filter((key) => !files.get(key).time);
    for (const old of unkept.slice(0, -MOST_UNKEPT_FILES)) files.delete(old);
    news.push(["file", ...describe(id)]);
  } catch {
    news.push(["cancelled"], ["notice", `Could not read ${file.name}.`]);
  }
}

const describe = (id) => [id, files.get(id).name, files.get(id).bytes.length];

function readPart(id, offset, length) {
  const part = files.get(id)?.bytes.subarray(offset, offset + length) ?? new Uint8Array();
  if (part.toBase64) return part.toBase64();
  return btoa(new TextDecoder("utf-16le").decode(Uint16Array.from(part))); // A character a byte.
}

picker.onchange = () => {
  offerFile(picker.files[0]);
  picker.value = ""; // So that the same file can be picked again.
};
picker.addEventListener("cancel", () => news.push(["cancelled"]));
addEventListener("dragover", (event) => event.preventDefault());
addEventListener("drop", (event) => {
  event.preventDefault();
  offerFile(event.dataTransfer.files[0]);
});

function pickFile() {
  asGesture(() => {
    try {
      picker.showPicker();
    } catch {
      news.push(["cancelled"], ["notice", "The browser would not ask for a file. Drop one on the game."]);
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
  remember({ kept: json });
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

/** Announces what this tab kept before it was reloaded, with those of its files that survive. */
async function restoreKept() {
  wanted.kept = history.state?.kept ?? null;
  if (!wanted.kept) return;
  const { memo, files: ids } = JSON.parse(wanted.kept);
  const fetched = ids.map((id) => withStore(async (store) => {
    const file = await outcome(store.get(id));
    if (file) files.set(id, file);
  }));
  const tooSlow = new Promise((resolve) => setTimeout(resolve, STORAGE_PATIENCE_MS));
  await Promise.race([Promise.all(fetched), tooSlow]);
  keptIds = ids.filter((id) => files.has(id));
  news.unshift(["kept", memo, keptIds.map(describe)]);
}
