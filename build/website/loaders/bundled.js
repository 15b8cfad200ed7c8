// Starts the self-contained site. bundle.py declares PARTS: for each download its file, its size,
// and its share of all that is sent.
//
// All but the interpreter are packs: gzipped tars, which no server has to know or to compress. The
// interpreter is a plain .wasm, because only then does a browser keep its machine code.

const MODULES = "/lib/modules";
const TAR_BLOCK = 512;
const FIRST_BYTE = { wasm: 0x00, bin: 0x1f };

let shareArrived = 0;
let partsLeft = Object.keys(PARTS).length;

function count(share) {
  shareArrived += share;
  if (partsLeft) showProgress(Math.min(shareArrived, 0.99), `${Math.floor(100 * shareArrived)}%`);
  else showProgress(1, "Starting…");
}

function fail(detail, words) {
  showFailure(detail, words);
  throw new Error(detail);
}

/** Gives the reply to `open` as it begins to arrive, and returns the result if all of it does. */
async function download({ file, size, share }, open) {
  const cut = () => fail(file, TROUBLE.connection);
  const blocked = () => fail(file, TROUBLE.sandbox); // Unless the server allows any origin.
  // A reload asks again, in case the cache holds a sign-in page under this name.
  const reply = await fetch(file, { cache: reloaded ? "no-cache" : "default" })
    .catch(window.origin === "null" ? blocked : cut);
  if (!reply.ok) fail(`${file}: HTTP ${reply.status}`, TROUBLE.refused);
  const reader = reply.clone().body.getReader();
  const opened = open(reply);
  opened.catch(() => {}); // Not before the bytes have had their say.
  let arrived = 0;
  for (let chunk; (chunk = (await reader.read().catch(cut)).value); arrived += chunk.length) {
    if (!arrived && chunk[0] !== FIRST_BYTE[file.split(".").pop()]) fail(file, TROUBLE.signIn);
    count((share * chunk.length) / size);
  }
  if (arrived !== size) cut();
  partsLeft--;
  count(0);
  return { opened };
}

async function compile(reply) {
  if (reply.headers.get("Content-Type") === "application/wasm") return WebAssembly.compileStreaming(reply);
  return WebAssembly.compile(await reply.arrayBuffer());
}

/** A pack's files, by path. */
async function unpack(reply) {
  const stream = reply.body.pipeThrough(new DecompressionStream("gzip"));
  const tar = new Uint8Array(await new Response(stream).arrayBuffer());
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
  const script = (name) => import(URL.createObjectURL(new Blob([library.get(name)], { type: "text/javascript" })));
  const [{ loadPyodide }, { default: createPyodideModule }, module] = await Promise.all([
    script("pyodide.mjs"),
    script("pyodide.asm.mjs"),
    interpreter.catch((error) => fail(error.message, TROUBLE.browser)),
  ]);
  // Pyodide would fetch these itself, one after another, and wait for ever if one failed.
  WebAssembly.instantiateStreaming = async (_, imports) => ({
    module,
    instance: await WebAssembly.instantiate(module, imports).catch((error) => fail(error.message)),
  });
  return loadPyodide({
    indexURL: "data:,",
    stdLibURL: "data:,",
    lockFileContents: new TextDecoder().decode(library.get("pyodide-lock.json")),
    createPyodideModule,
    env: { PYTHONPATH: MODULES, PYGAME_HIDE_SUPPORT_PROMPT: "1" },
    fsInit: (FS) => install(FS, library),
  });
}

async function boot() {
  if (!window.WebAssembly || !window.DecompressionStream) fail("", TROUBLE.browser);
  count(0);
  // In two waves, so that Python starts while numpy, pygame and the game are on their way.
  const [interpreter, library] = await Promise.all([
    download(PARTS.interpreter, compile), download(PARTS.library, unpack),
  ]);
  const [pyodide, ...packs] = await Promise.all([
    library.opened.then((contents) => startPython(interpreter.opened, contents)),
    ...[PARTS.packages, PARTS.game].map(async (part) => (await download(part, unpack)).opened),
  ]);
  for (const contents of packs) install(pyodide.FS, contents);
  pyodide.canvas.setCanvas2D(canvas);
  host.pyodide = pyodide; // For the tests.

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
