// Starts the self-contained site. bundle.py declares PACKS, which gives each pack's file and size.
//
// A pack is a gzipped tar. Unpacking it here means that no server has to know a file type or to
// compress anything, that progress is in true bytes, and that gzip's checksum catches damage.

const MODULES = "/lib/modules";
const GZIP_MAGIC = 0x1f;
const TAR_BLOCK = 512;

const totalBytes = Object.values(PACKS).reduce((sum, pack) => sum + pack.bytes, 0);
let arrivedBytes = 0;

function count(bytes) {
  arrivedBytes += bytes;
  const share = arrivedBytes / totalBytes;
  const words = `${Math.floor(100 * share)}% of ${(totalBytes / 1e6).toFixed(1)} MB`;
  showProgress(share, share < 1 ? words : "Starting…");
}

/** The pack's files, by path. */
async function download({ file, bytes }) {
  let trouble = TROUBLE.connection;
  let arrived = 0;
  const watcher = new TransformStream({
    transform(chunk, onward) {
      if (!arrived && chunk.length && chunk[0] !== GZIP_MAGIC) trouble = TROUBLE.signIn;
      if ((arrived += chunk.length) <= bytes) count(chunk.length);
      onward.enqueue(chunk);
    },
  });
  try {
    // A reload asks again, in case the cache holds a sign-in page under this name.
    const reply = await fetch(file, { cache: reloaded ? "no-cache" : "default" });
    if (!reply.ok) {
      trouble = TROUBLE.refused;
      throw new Error(`HTTP ${reply.status}`);
    }
    const tar = reply.body.pipeThrough(watcher).pipeThrough(new DecompressionStream("gzip"));
    return untar(new Uint8Array(await new Response(tar).arrayBuffer()));
  } catch (error) {
    showFailure(trouble === TROUBLE.refused ? `${file}: ${error.message}` : file, trouble);
    throw error;
  }
}

function untar(tar) {
  const contents = new Map();
  const field = (start, length) => new TextDecoder().decode(tar.subarray(start, start + length)).split("\0")[0];
  for (let at = 0; tar[at]; ) {
    const [path, size] = [field(at, 100), parseInt(field(at + 124, 12), 8)];
    contents.set(path, tar.subarray(at + TAR_BLOCK, at + TAR_BLOCK + size));
    at += TAR_BLOCK * (1 + Math.ceil(size / TAR_BLOCK));
  }
  return contents;
}

function install(FS, contents) {
  for (const [path, bytes] of contents) {
    FS.mkdirTree(`${MODULES}/${path}`.replace(/\/[^/]*$/, ""));
    FS.writeFile(`${MODULES}/${path}`, bytes, { canOwn: true });
  }
}

async function startPython(interpreter, library) {
  const urlOf = (name, type) => URL.createObjectURL(new Blob([interpreter.get(name)], { type }));
  // Pyodide would wait for ever on WebAssembly that this browser cannot compile.
  WebAssembly.compile(interpreter.get("pyodide.asm.wasm"))
    .catch((error) => showFailure(error.message, TROUBLE.browser));
  const [{ loadPyodide }, { default: createPyodideModule }] = await Promise.all(
    ["pyodide.mjs", "pyodide.asm.mjs"].map((name) => import(urlOf(name, "text/javascript"))),
  );
  return loadPyodide({
    createPyodideModule,
    indexURL: `${urlOf("pyodide.asm.wasm", "application/wasm")}#`, // It appends the file's name.
    stdLibURL: "data:,",
    lockFileContents: new TextDecoder().decode(interpreter.get("pyodide-lock.json")),
    env: { PYTHONPATH: MODULES, PYGAME_HIDE_SUPPORT_PROMPT: "1" },
    fsInit: (FS) => install(FS, library),
  });
}

async function boot() {
  if (!window.WebAssembly || !window.DecompressionStream) return showFailure("", TROUBLE.browser);
  count(0);
  // In two waves, so that Python starts while numpy, pygame and the game are on their way.
  const first = await Promise.all([PACKS.interpreter, PACKS.library].map(download));
  const second = Promise.all([PACKS.packages, PACKS.game].map(download));
  const [pyodide, rest] = await Promise.all([startPython(...first), second]);
  for (const contents of rest) install(pyodide.FS, contents);
  pyodide.canvas.setCanvas2D(canvas);
  host.pyodide = pyodide;

  const step = pyodide.pyimport("boot").start(host);
  (function frame() {
    try {
      if (step()) requestAnimationFrame(frame);
    } catch (error) {
      showFailure(error.message);
    }
  })();
}

// Not before the game is up, or keeping it for offline use would compete with loading it.
addEventListener("gamestart", async () => {
  try {
    await navigator.serviceWorker.register("worker.js");
  } catch (error) {
    console.warn("The game will not work offline here:", error);
  }
});

boot().catch((error) => showFailure(error?.message ?? String(error)));
