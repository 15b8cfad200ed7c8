// node run.mjs RUNTIME FOLDER: runs trace.py in the browser's own Python, with FOLDER at /staged.

import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";

const [runtime, folder] = process.argv.slice(2);
const { loadPyodide } = await import(pathToFileURL(`${runtime}/pyodide.mjs`));
// Bytecode is a fifth smaller when it knows lines but not columns.
const env = { PYTHONNODEBUGRANGES: "1", PYTHONHASHSEED: "0", PYGAME_HIDE_SUPPORT_PROMPT: "1" };
const pyodide = await loadPyodide({ env });
pyodide.mountNodeFS("/staged", folder);
try {
  pyodide.runPython(readFileSync(new URL("trace.py", import.meta.url), "utf8"), { filename: "trace.py" });
} catch (error) {
  console.error(error.message);
  process.exitCode = 1;
}
