// All that Python sees of the page: game/hosts/page.py is the other side. Only numbers and strings
// cross, and pygbag garbles any text but ASCII, so every string is JSON with escapes, or base64.

const MAX_PIXEL_RATIO = 2;
const news = []; // What has happened since Python last asked.
let firstNews = null; // What was remembered and what was kept, once storage has answered.
restoreKept().catch((error) => (console.warn(error), [])).then((kept) => {
  const text = remembered();
  firstNews = text ? [["remembered", text], ...kept] : kept;
});

// What is remembered is a set of words that only grows. Every tab of the site adds to it.
const REMEMBERED = "sverl-tac-toe";
const remembered = () => ifAllowed(() => localStorage.getItem(REMEMBERED)) ?? "";

function remember(text) {
  const words = new Set(`${remembered()} ${text}`.match(/\S+/g));
  ifAllowed(() => localStorage.setItem(REMEMBERED, [...words].join(" ")));
}

addEventListener("storage", ({ key }) => key === REMEMBERED && news.push(["remembered", remembered()]));

const escaped = (character) => "\\u" + character.charCodeAt(0).toString(16).padStart(4, "0");
const inPixels = (points) => Math.max(1, Math.round(points * host.ratio()));
const host = window.gameHost = {
  ratio: () => Math.min(devicePixelRatio, MAX_PIXEL_RATIO),
  measure: () => JSON.stringify(
    [inPixels(canvas.clientWidth), inPixels(canvas.clientHeight), host.ratio(), !lessMotion.matches]),
  coarse: () => matchMedia("(pointer: coarse)").matches,

  /** Called on every turn of the loop. The cover stays until there is something under it. */
  frame(workMs) {
    host.onFrame?.(workMs);
    if (host.state) uncover();
  },
  onFrame: null, // For the benchmark.
  fail: (json) => showFailure(JSON.parse(json)),

  /** A visit's first news is "remembered" and "kept", if there are any, and then "link". */
  news() {
    if (!firstNews) return "[]";
    const link = editedLink();
    const all = [...firstNews.splice(0), ...(link === null ? [] : [["link", link]]), ...news.splice(0)];
    return JSON.stringify(all).replace(/[^ -~]/g, escaped);
  },

  state: null, // What is on screen.
  show(json) {
    const { link, happened } = (host.state = JSON.parse(json));
    setForReload({ link });
    if (cover.hidden) showOutline(host.state);
    if (happened) speak(happened);
  },

  pickFile,
  read: readAsBase64,
  keep,
  copy: (json) => copy(JSON.parse(json)),
  remember: (json) => remember(JSON.parse(json)),
  save: (nameJson, base64) => save(JSON.parse(nameJson), base64),
  canEmbed: () => !onDisk,
  offersOneFile: () => Boolean(oneFile),
  downloadOneFile: () => void download(oneFile),
  references: () => JSON.stringify(REFERENCES), // html.py declares them.
  open: (json) => openAddress(JSON.parse(json)),
};
