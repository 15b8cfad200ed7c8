// Gets the pieces of the self-contained site: from the store, from the server, or from within the
// one file. bundle.py declares DOWNLOADS. Each is a .tar.xz, which no server has to know or to
// compress. It is decoded as it arrives, and each piece in it can be used once it is whole.

const XZ_FIRST_BYTE = 0xfd;

/** By name. `whole` resolves with the bytes, or with the stored reply. `isStored` is a promise too. */
const pieces = {};
for (const piece of DOWNLOADS.flatMap((download) => download.pieces)) {
  pieces[piece.name] = piece;
  piece.whole = new Promise((resolve) => (piece.finish = resolve));
  piece.isStored = piece.whole.then((body) => body instanceof Response || storeFile(piece.file, body));
}

async function bytesOf(piece) {
  const body = await piece.whole;
  return body instanceof Response ? new Uint8Array(await body.arrayBuffer()) : body;
}

function fail(detail, words) {
  showFailure(detail, words);
  throw new Error(detail);
}

let bytesWanted = 0;
let bytesArrived = 0;

function count(bytes) {
  bytesArrived += bytes;
  const share = bytesArrived / bytesWanted;
  if (share < 1) showProgress(share, `${Math.floor(100 * share)}%`);
  else showProgress(1, "Starting…");
}

/** A stream of a download's bytes. It reads ahead, so that the line is never idle. */
async function fromServer({ file, size }) {
  bytesWanted += size;
  const cut = () => fail(file, TROUBLE.connection);
  const blocked = () => fail(file, TROUBLE.sandbox); // Unless the server allows any origin.
  // A reload asks again, in case the browser's cache holds a sign-in page under this name.
  const reply = await fetch(file, { cache: reloaded ? "no-cache" : "default" })
    .catch(window.origin === "null" ? blocked : cut);
  if (!reply.ok) fail(`${file}: HTTP ${reply.status}`, TROUBLE.refused);
  const reader = reply.body.getReader();
  return new ReadableStream({
    start(output) {
      (async () => {
        let arrived = 0;
        for (let chunk; (chunk = (await reader.read().catch(cut)).value); arrived += chunk.length) {
          if (!arrived && chunk[0] !== XZ_FIRST_BYTE) fail(file, TROUBLE.signIn);
          count(chunk.length);
          output.enqueue(chunk);
        }
        if (arrived !== size) cut();
        output.close();
      })().catch((error) => output.error(error));
    },
  });
}

/** The same from the one file, where each download is the text of an element. */
async function fromThisFile({ file, size }) {
  if (document.readyState === "loading") await new Promise((resolve) => addEventListener("DOMContentLoaded", resolve));
  const text = element(file)?.textContent ?? "";
  if (text.length !== 4 * Math.ceil(size / 3)) fail(file, TROUBLE.incomplete);
  return new Response(fromBase64(text)).body;
}

/** Decodes a download, and finishes each of its pieces in turn. */
async function decode(download, compressed) {
  const reader = new window["xz-decompress"].XzReadableStream(compressed).getReader();
  const tar = new Uint8Array(download.pieces.at(-1).at + download.pieces.at(-1).size);
  const waiting = [...download.pieces];
  const damaged = (error) => fail(`${download.file}: ${error.message}`, release ? TROUBLE.connection : TROUBLE.incomplete);
  for (let filled = 0, chunk; (chunk = (await reader.read().catch(damaged)).value); ) {
    chunk = chunk.subarray(0, tar.length - filled);
    tar.set(chunk, filled);
    filled += chunk.length;
    while (waiting.length && waiting[0].at + waiting[0].size <= filled) {
      const { at, size, finish } = waiting.shift();
      finish(tar.slice(at, at + size));
    }
  }
}

async function getPieces(download) {
  const stored = await Promise.all(download.pieces.map(({ file }) => storedReply(file)));
  if (stored.every(Boolean)) download.pieces.forEach(({ finish }, index) => finish(stored[index]));
  else await decode(download, await (release ? fromServer : fromThisFile)(download));
}
