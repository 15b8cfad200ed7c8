// node run.mjs RUNTIME FOLDER: runs trace.py in the browser's own Python, with FOLDER at /staged.

import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";

const [runtime, folder] = process.argv.slice(2);
const { loadPyodide } = await import(pathToFileURL(`${runtime}/pyodide.mjs`));
const env = {
  PYTHONPATH: "/staged/game:/staged/packages:/staged/library",
  PYTHONDONTWRITEBYTECODE: "1",
  PYTHONNODEBUGRANGES: "1", // Bytecode is a fifth smaller when it knows lines but not columns.
  PYTHONHASHSEED: "0",
  PYGAME_HIDE_SUPPORT_PROMPT: "1",
};
function fsInit(FS) {
  FS.mkdir("/staged");
  FS.mount(FS.filesystems.NODEFS, { root: folder }, "/staged");
}
try {
  const pyodide = await loadPyodide({ env, fsInit });
  pyodide.runPython(readFileSync(new URL("trace.py", import.meta.url), "utf8"), { filename: "trace.py" });
} catch (error) {
  console.error(error.message);
  process.exitCode = 1;
}
