// All that Python sees of the page: game/hosts/page.py is the other side. Only numbers and strings
// cross, and pygbag garbles any text but ASCII, so every string is JSON with escapes, or base64.

const MAX_PIXEL_RATIO = 2;
const news = []; // What has happened since Python last asked.
let restored = false;
restoreKept().catch(console.warn).finally(() => (restored = true));

const escaped = (character) => "\\u" + character.charCodeAt(0).toString(16).padStart(4, "0");
const host = window.gameHost = {
  ratio: () => Math.min(devicePixelRatio, MAX_PIXEL_RATIO),
  width: () => Math.max(1, Math.round(canvas.clientWidth * host.ratio())),
  height: () => Math.max(1, Math.round(canvas.clientHeight * host.ratio())),
  coarse: () => matchMedia("(pointer: coarse)").matches,

  /** Called on every turn of the loop. The cover stays until there is something under it. */
  frame(workMs) {
    host.onFrame?.(workMs);
    if (host.state) uncover();
  },
  onFrame: null, // For the benchmark.
  fail: (json) => showFailure(JSON.parse(json)),

  /** A visit's first news is "kept", if the tab kept anything, and then "link". */
  news() {
    if (!restored) return "[]";
    const link = editedLink();
    if (link !== null) news.splice(news[0]?.[0] === "kept" ? 1 : 0, 0, ["link", link]);
    return JSON.stringify(news.splice(0)).replace(/[^ -~]/g, escaped);
  },

  state: null, // What is on screen.
  show(json) {
    const { link, spoken } = (host.state = JSON.parse(json));
    remember({ link });
    if (element("spoken").textContent !== spoken) element("spoken").textContent = spoken;
  },

  pickFile,
  read: readPart,
  keep,
  copy: (json) => copy(JSON.parse(json)),
  savePng: (nameJson, base64Json) => savePng(JSON.parse(nameJson), JSON.parse(base64Json)),
};
