// Stands in for pygbag's runtime when the tests open the light site.
// It expects the output of runtime.sh in ./pyodide/, offers only what our page uses, and
// imitates the real runtime's restrictions, so that what works here keeps to pygbag's rules.
// Anything else fails with "stand-in: ...".

function demand(condition, complaint) {
  if (!condition) throw new Error(`stand-in: ${complaint}`);
}

// The real runtime reads the URL as a command line, when this module runs and again on load.
function demandBareAddress() {
  demand(!location.search && !location.hash, "the query and fragment must be hidden during boot");
}

// Like the real runtime, nag about every error that the page lets through.
for (const kind of ["error", "unhandledrejection"]) addEventListener(kind, () => alert(kind));

const tag = document.querySelector('script[type="module"][src$="pythons.js"]');
demand(document.characterSet === "UTF-8", "the page must declare UTF-8");
demandBareAddress();
demand(tag.dataset.python === "python3.12", 'only data-python="python3.12" is known');
demand(tag.dataset.os === "gui", 'only data-os="gui" is known');
demand(
  Object.entries(window.config ?? {}).sort().join(" ") === "can_close,1 user_canvas_managed,1",
  "config must be exactly { can_close: 1, user_canvas_managed: 1 }",
);
for (const id of ["canvas", "canvas3d", "transfer"]) {
  demand(document.getElementById(id), `the page needs #${id}`);
}

const PYTHON = String.raw`
import asyncio, codecs, contextlib, encodings, importlib, io, pkgutil, platform, random, re, sys
import tomllib, types
import standin_js

# Standard modules that pygbag 0.9.3 leaves out.
ABSENT = """
    bdb cProfile cmd concurrent.futures.process doctest email.mime fileinput ftplib graphlib
    http.server imaplib logging.config mailbox modulefinder multiprocessing.pool netrc pdb
    pickletools poplib profile pstats pty sched shelve smtplib socketserver statistics symtable
    timeit tkinter tracemalloc unittest.mock wave wsgiref xml.sax xmlrpc zipapp
""".split()
# The only modules in its encodings package.
CODECS = "aliases cp437 idna unicode_escape utf_16 utf_16_be utf_8 utf_8_sig".split()


def dependencies(loader):
    block = re.search(r"(?ms)^# /// script$(.*?)^# ///$", loader)
    names = tomllib.loads(block[1].replace("\n# ", "\n"))["dependencies"] if block else []
    if "pygame-ce" not in names or set(names) - {"pygame-ce", "numpy"}:
        raise RuntimeError(f"stand-in: list pygame-ce and numpy, without versions, not {names}")
    return " ".join(names)


class FrameLoop(asyncio.BaseEventLoop):
    """Takes one step per animation frame and never waits."""

    _selector = types.SimpleNamespace(select=lambda timeout: [])

    def _process_events(self, events):
        pass


class Only:
    """An object with nothing but the given attributes."""

    def __init__(self, **attributes):
        vars(self).update(attributes)

    def __getattr__(self, name):
        raise AttributeError(f"stand-in: {name!r} is not provided")


def plain(value):
    if type(value) not in (str, int, float, bool, type(None)):
        raise TypeError(f"stand-in: a {type(value).__name__} cannot cross the bridge")
    return value


def bridged(function):
    def call(*arguments):
        for argument in map(plain, arguments):
            if type(argument) is str and not (argument.isascii() and "\0" not in argument):
                raise ValueError(f"stand-in: pygbag would garble {argument!r}; use json.dumps")
            if type(argument) is int and not -(2**31) <= argument < 2**31:
                raise OverflowError("stand-in: integers cross the bridge in 32 bits")
        return plain(function(*arguments))

    return call


@contextlib.asynccontextmanager
async def fopen(url, mode):
    if mode != "rb":
        raise ValueError("stand-in: fopen only knows mode 'rb'")
    download = standin_js.download(url)
    while not download.done:
        await asyncio.sleep(0)
    yield io.BytesIO(download.bytes.to_bytes())  # A failed download raises nothing here.


def run(coroutine):
    loop.create_task(coroutine)


def fake_exit(status=0):
    standin_js.complain("sys.exit returns under pygbag, then unloads the game's modules")


def prepare(packages):
    for name in packages.split():
        importlib.import_module(name.removesuffix("-ce"))
    import pygame

    set_mode = pygame.display.set_mode
    pygame.display.set_mode = lambda size=(0, 0), flags=0, depth=0, display=0, vsync=0: set_mode(size)
    pygame.quit = lambda: None

    for name in [*ABSENT, "js", "pyodide_js"]:
        sys.modules[name] = None
        parent, _, child = name.rpartition(".")
        if parent in sys.modules:
            vars(sys.modules[parent]).pop(child, None)
    for codec in pkgutil.iter_modules(encodings.__path__):
        if codec.name not in CODECS:
            sys.modules[f"encodings.{codec.name}"] = None
    encodings._cache.clear()
    codecs.unregister(encodings.search_function)  # Which empties the interpreter's own cache.
    codecs.register(encodings.search_function)
    sys.modules["decimal"] = types.ModuleType("decimal")
    sys.modules["decimal"].Decimal = type("Decimal", (), {})

    host = standin_js.host
    methods = {name: getattr(host, name) for name in host.object_keys()}
    methods = {name: bridged(value) for name, value in methods.items() if callable(value)}
    platform.window = Only(gameHost=Only(**methods))
    platform.fopen = fopen

    asyncio.run = run
    asyncio.sleep = getattr(asyncio.sleep, "__wrapped__", asyncio.sleep)
    sys.exit = fake_exit
    sys.argv[:] = [""]
    random.seed(1)


def start(loader):
    asyncio._set_running_loop(loop)
    exec(compile(loader, "<loader>", "exec"), vars(sys.modules["__main__"]))


def step():
    asyncio._set_running_loop(loop)
    loop._run_once()


loop = FrameLoop()
`;

function download(url) {
  const result = { done: false, bytes: new Uint8Array() };
  fetch(url)
    .then(async (reply) => { if (reply.ok) result.bytes = new Uint8Array(await reply.arrayBuffer()); })
    .catch(() => {})
    .finally(() => { result.done = true; });
  return result;
}

async function boot() {
  demandBareAddress();
  const PyConfig = { argv: ["from the fragment"], orig_argv: ["from the query"] };
  window.Module = { PyConfig };
  window.custom_onload?.(true);
  demand(
    JSON.stringify(PyConfig) === '{"argv":[""],"orig_argv":[""]}',
    'custom_onload must set argv and orig_argv to [""]',
  );

  // Once the canvas has lost the focus, the real runtime takes it back when the pointer enters.
  const canvas = document.getElementById("canvas");
  const refocus = () => canvas.focus();
  canvas.addEventListener("blur", () => canvas.addEventListener("mouseenter", refocus, { once: true }));

  const { loadPyodide } = await import("./pyodide/pyodide.mjs");
  const pyodide = await loadPyodide();
  pyodide.canvas.setCanvas2D(canvas);

  let stopped = false;
  const complain = (text) => {
    stopped = true;
    reportError(new Error(`stand-in: ${text}`));
  };
  pyodide.registerJsModule("standin_js", { host: window.gameHost, download, complain });
  const python = pyodide.toPy({});
  pyodide.runPython(PYTHON, { globals: python, filename: "<stand-in>" });

  const packages = python.get("dependencies")(tag.text);
  await pyodide.loadPackage(packages.split(" "));
  python.get("prepare")(packages);
  python.get("start")(tag.text);

  // Plain calls, so Python cannot suspend in the middle of a frame.
  const step = python.get("step");
  requestAnimationFrame(function frame() {
    step();
    if (!stopped) requestAnimationFrame(frame);
  });
}

addEventListener("load", boot);
