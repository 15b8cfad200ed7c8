// While Python is on its way, the cover shows pictures that the game drew when the site was built:
// the opening screen, and the answer to each first move. A first move changes the address, which
// the game reads as it starts. Any other press waits, and is then passed on to the game.
//
// pictures.py declares PICTURES. Each picture comes with its own words and controls.

const FADE = { delay: 150, duration: 200, fill: "both" }; // The delay lets the game's colours settle.
const fetchPicture = fetch.bind(window); // Not the light site's, for which any failure is fatal.
const pictureFiles = new Map();
const waitingPresses = []; // Each is a function that passes one press to the game.
const stage = element("stage");

let wantedScreen = -1; // An index into PICTURES.links.
let shownPicture = null; // { image, spoken, targets }
let lastTarget = null;
let lastPointer = "mouse";
let pointerIsDown = false;
let framesToWait = 0;
let askings = 0;

function pictureFile(name, priority = "high") {
  if (!pictureFiles.has(name)) {
    const reply = fetchPicture(`${PICTURES.folder}/${name}`, { priority });
    pictureFiles.set(name, reply.then((reply) => reply.blob()));
  }
  return pictureFiles.get(name);
}

/** Shows the wanted screen in the shape that suits the window, or failing that the plain cover. */
async function showPicture() {
  const [asking, screen] = [++askings, wantedScreen];
  const shape = PICTURES.shapes.findIndex(({ media }) => matchMedia(media).matches);
  let picture = null;
  if (screen >= 0) {
    cover.classList.add("pictured");
    try {
      const [pixels, json] = await Promise.all([pictureFile(`${shape}-${screen}.webp`), pictureFile(`${shape}.json`)]);
      const image = Object.assign(new Image(), { src: URL.createObjectURL(pixels), alt: "", draggable: false });
      image.style.cssText = PICTURES.shapes[shape].style;
      await image.decode();
      picture = { image, ...JSON.parse(await json.text())[screen] };
    } catch (error) {
      console.warn(error);
    }
  }
  if (asking !== askings || started) return;
  shownPicture = picture;
  cover.classList.toggle("pictured", Boolean(picture));
  stage.replaceChildren(...(picture ? [picture.image] : []));
  speak(picture?.spoken ?? "");
  if (picture && screen === 0 && !isReturnVisit) {
    PICTURES.links.forEach((_, answer) => pictureFile(`${shape}-${answer}.webp`, "low").catch(() => {}));
  }
}

function followAddress() {
  if (started) return;
  wantedScreen = PICTURES.links.indexOf(earlyLink());
  waitingPresses.length = 0;
  showPicture();
}

/** Plays the first move that leads to `screen`, if it still can. Returns whether it has. */
function playFirstMove(screen) {
  if (!screen || wantedScreen !== 0 || waitingPresses.length || !setEarlyLink(PICTURES.links[screen])) return false;
  wantedScreen = screen;
  showPicture();
  return true;
}

function keepPress(press) {
  waitingPresses.push(press);
  cover.classList.add("pressed");
}

const isPictured = () => shownPicture && !started && !cover.classList.contains("failed");

// The mouse and fingers. A press is kept by its control's name, since the game may put that
// control elsewhere in this very window.

function targetAt({ clientX, clientY }) {
  const { image, targets } = shownPicture;
  const box = image.getBoundingClientRect();
  const [x, y] = [clientX - box.x, clientY - box.y].map((offset) => (offset * image.naturalWidth) / box.width);
  const isHit = ([left, top, width, height]) => x >= left && x < left + width && y >= top && y < top + height;
  return Object.keys(targets).findLast((name) => isHit(targets[name]));
}

function pressTarget(name, button, byFinger) {
  if (!host.state.targets[name]) return; // An earlier press has taken it off the screen.
  const [left, top, width, height] = host.state.targets[name].map((pixels) => pixels / host.ratio());
  const place = { clientX: left + width / 2, clientY: top + height / 2 };
  if (byFinger) imitateTap(place);
  else imitateClick(place, button);
}

for (const [kind, button] of [["click", 0], ["contextmenu", 2]]) {
  stage.addEventListener(kind, (event) => {
    event.preventDefault();
    const name = isPictured() && targetAt(event);
    if (!name || lastTarget === `${kind} ${name}`) return; // Pressed again, as nothing happened.
    lastTarget = `${kind} ${name}`;
    const byFinger = !button && lastPointer === "touch";
    if (button || !playFirstMove(PICTURES.cells[name])) keepPress(() => pressTarget(name, button, byFinger));
  });
}
stage.addEventListener("pointerdown", (event) => ([pointerIsDown, lastPointer] = [true, event.pointerType]));
stage.addEventListener("click", takeKeys);
for (const kind of ["pointerup", "pointercancel", "pointerleave", "contextmenu"]) {
  stage.addEventListener(kind, () => setTimeout(() => (pointerIsDown = false), 50)); // After the click.
}

onCoveredKey = (event) => {
  if (!isPictured() || event.repeat || event.target.closest?.("button")) return;
  if (isUndo(event)) return keepPress(sendUndo);
  if (belongsToBrowser(event) || ["Tab", "Shift", "CapsLock"].includes(event.key)) return;
  event.preventDefault();
  lastTarget = null;
  if (!playFirstMove(PICTURES.keys[event.code] ?? PICTURES.keys[event.key])) keepPress(() => imitateKey(event));
};

// The hand-over. The picture stays until the game has taken every press and has drawn the result.

mayUncover = () => {
  if (!isPictured()) return true;
  if (host.state.busy || framesToWait-- > 0 || pointerIsDown) return false;
  if (!waitingPresses.length) return true;
  waitingPresses.shift()();
  framesToWait = 1;
  return false;
};

addEventListener("gamestart", async () => {
  if (shownPicture) {
    document.body.append(stage);
    await stage.animate({ opacity: [1, 0] }, FADE).finished;
  }
  stage.remove();
});

addEventListener("resize", () => started || showPicture());
addEventListener("hashchange", followAddress);
if (!wanted.kept) followAddress(); // What a tab has kept may change the screen.
