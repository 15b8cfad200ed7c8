// Starts the self-contained site. Python starts while numpy is on its way, and numpy is imported
// while pygame is. bundle.py declares LOCK_FILE, which Pyodide wants.

const MODULES = "/lib/modules";
const TAR_BLOCK = 512;
const [libraryTar, numpyTar, gameTar, pygameTar] =
  ["library", "numpy", "game", "pygame"].map((name) => bytesOf(pieces[`${name}.tar`]));

/** Loads code by its address if it can, since only then does a browser keep its machine code. */
async function loadCode(piece, byAddress, fromBytes) {
  // Most likely it is stored, and to look first would take longer than to try.
  const early = isReturnVisit && release && (await byAddress(SCOPE + piece.file).catch(() => null));
  if (early) return early;
  if ((await piece.isStored) && (await workerServes())) {
    try {
      return await byAddress(SCOPE + piece.file);
    } catch (error) {
      console.warn(error);
    }
  }
  return fromBytes(await bytesOf(piece));
}

const importScript = (piece) => loadCode(
  piece,
  (address) => import(address),
  (bytes) => import(URL.createObjectURL(new Blob([bytes], { type: TYPES.mjs }))),
);

const compile = (piece) => loadCode(
  piece,
  (address) => WebAssembly.compileStreaming(fetch(address)),
  (bytes) => WebAssembly.compile(bytes).catch((error) => fail(error.message, TROUBLE.browser)),
);

/** Puts the files of a tar where Python looks for modules. */
function install(FS, tar) {
  const decoder = new TextDecoder();
  const field = (start, length) => decoder.decode(tar.subarray(start, start + length)).split("\0", 1)[0];
  for (let at = 0; tar[at]; ) {
    const [path, size] = [`${MODULES}/${field(at, 100)}`, parseInt(field(at + 124, 12), 8)];
    FS.mkdirTree(path.replace(/\/[^/]*$/, ""));
    FS.writeFile(path, tar.subarray(at + TAR_BLOCK, at + TAR_BLOCK + size), { canOwn: true });
    at += TAR_BLOCK * (1 + Math.ceil(size / TAR_BLOCK));
  }
}

async function startPython() {
  const interpreter = compile(pieces["interpreter.wasm"]);
  const [{ loadPyodide }, { default: createPyodideModule }] = await Promise.all([
    importScript(pieces["loader.mjs"]), importScript(pieces["glue.mjs"]),
  ]);
  // Pyodide would fetch the interpreter and the library itself, and wait for ever if one failed.
  WebAssembly.instantiateStreaming = async (_, imports) => {
    const module = await interpreter;
    return { module, instance: await WebAssembly.instantiate(module, imports).catch((error) => fail(error.message)) };
  };
  return loadPyodide({
    indexURL: "data:,",
    stdLibURL: "data:,",
    lockFileContents: LOCK_FILE,
    createPyodideModule,
    env: { PYTHONPATH: MODULES, PYGAME_HIDE_SUPPORT_PROMPT: "1" },
    fsInit: async (FS) => install(FS, await libraryTar),
  });
}

/** The marks are for the benchmark, and for a browser's profiler. */
async function startPythonWithPackages() {
  const pyodide = await startPython();
  performance.mark("interpreter");
  for (const [name, tar] of [["numpy", numpyTar], ["pygame", pygameTar]]) {
    install(pyodide.FS, await tar);
    pyodide.pyimport(name);
    performance.mark(name);
  }
  install(pyodide.FS, await gameTar);
  return pyodide;
}

async function boot() {
  if (!window.WebAssembly) fail("", TROUBLE.browser);
  showProgress(null, "Starting…");
  const [pyodide] = await Promise.all([startPythonWithPackages(), ...DOWNLOADS.map(getPieces)]);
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

addEventListener("gamestart", () => storePage(Object.values(pieces)).catch(noStore));
boot().catch((error) => showFailure(error?.message ?? String(error)));
