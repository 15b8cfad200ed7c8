// While Python is on its way, the cover shows pictures that the game drew when the site was built:
// the opening screen, the answer to each first move, and each exercise. A first move changes the
// address, which the game reads as it starts. Any other press waits, and is then passed on to the
// game, unless the board is no longer the one that was in sight.
//
// pictures.py declares PICTURES. Each picture comes with its own words and controls.

const FADE = { delay: 150, duration: 200, fill: "both" }; // The delay lets the game's colours settle.
const pictureFiles = new Map();
const waitingPresses = []; // Each has the `board` that was in sight, and `pass`, which hands it over.

let wantedScreen = -1; // An index into PICTURES.links.
let shownPicture = null; // { screen, image, mark, link, spoken, targets, free }
let markedMove = null; // { screen, cell }: a move that is drawn on a picture until it is answered.
let lastTarget = null;
let lastPointer = "mouse";
let pointerIsDown = false;
let framesToWait = 0;
let askings = 0;

/** The items of a link that say which board it shows. */
const boardOf = (link) => link.split("_").filter((item) => PICTURES.boardKeys.includes(item.split("=")[0])).join();

async function decodedImage(src) {
  const image = Object.assign(new Image(), { src, alt: "", draggable: false });
  await image.decode();
  return image;
}

function pictureFile(name, priority = "high") {
  if (!pictureFiles.has(name)) {
    const reply = fetchUnwatched(`${PICTURES.folder}/${name}`, { priority });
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
      const described = JSON.parse(await json.text());
      const [image, mark] = await Promise.all([URL.createObjectURL(pixels), described.mark].map(decodedImage));
      image.style.cssText = PICTURES.shapes[shape].style;
      picture = { screen, image, mark, ...described.screens[screen] };
    } catch (error) {
      console.warn(error);
    }
  }
  if (asking !== askings || started) return;
  shownPicture = picture;
  cover.classList.toggle("pictured", Boolean(picture));
  stage.replaceChildren(...(picture ? [picture.image] : []));
  drawMarkedMove();
  stage.setAttribute("aria-label", picture?.spoken ?? "");
  if (picture && screen && markedMove?.screen === 0) speak(PICTURES.happened[markedMove.cell]);
  if (picture && screen === 0 && !isReturnVisit) {
    for (const answer of Object.values(PICTURES.answers)) pictureFile(`${shape}-${answer}.webp`, "low").catch(() => {});
  }
}

function drawMarkedMove() {
  if (!markedMove || markedMove.screen !== shownPicture?.screen) return;
  const { image, mark, targets } = shownPicture;
  const sheet = Object.assign(document.createElement("canvas"), { width: image.naturalWidth, height: image.naturalHeight });
  sheet.style.cssText = image.style.cssText;
  sheet.getContext("2d").drawImage(mark, ...targets[markedMove.cell]);
  stage.append(sheet);
}

function followAddress() {
  if (started) return;
  wantedScreen = PICTURES.links.indexOf(earlyLink());
  waitingPresses.length = 0;
  markedMove = null;
  showPicture();
}

/** Takes a press of the target `name`, if it has one. A move is marked at once. */
function takePress(pass, name) {
  const { screen, link, free } = shownPicture;
  const isMove = screen === wantedScreen && !waitingPresses.length && free.includes(name);
  if (isMove) {
    markedMove = { screen, cell: name };
    drawMarkedMove();
  }
  if (isMove && screen === 0 && setEarlyLink(PICTURES.links[PICTURES.answers[name]])) {
    wantedScreen = PICTURES.answers[name];
    showPicture();
  } else {
    waitingPresses.push({ board: boardOf(link), pass, name });
    cover.classList.add("pressed");
  }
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
    takePress(() => pressTarget(name, button, byFinger), button ? undefined : name);
  });
}
stage.addEventListener("pointerdown", (event) => ([pointerIsDown, lastPointer] = [true, event.pointerType]));
stage.addEventListener("click", takeKeys);
for (const kind of ["pointerup", "pointercancel", "pointerleave", "contextmenu"]) {
  stage.addEventListener(kind, () => setTimeout(() => (pointerIsDown = false), 50)); // After the click.
}

/** Tab waits like any key, and Shift+Tab takes one back. Past either end, they are the browser's. */
function takeTab(event) {
  const tabs = waitingPresses.filter(({ name }) => name === "Tab").length;
  const staysInside = event.shiftKey
    ? waitingPresses.at(-1)?.name === "Tab"
    : tabs < Object.keys(shownPicture.targets).length;
  if (!staysInside || cover.classList.contains("stalled")) return; // Then there is Reload to reach.
  event.preventDefault();
  if (event.shiftKey) waitingPresses.pop();
  else takePress(() => imitateKey(event), "Tab");
}

onCoveredKey = (event) => {
  if (!isPictured() || event.repeat || event.target.closest?.("button")) return;
  if (isUndo(event)) return takePress(sendUndo);
  if (belongsToBrowser(event) || ["Shift", "CapsLock"].includes(event.key)) return;
  if (event.key === "Tab") return takeTab(event);
  event.preventDefault();
  lastTarget = null;
  takePress(() => imitateKey(event), PICTURES.keys[event.code] ?? PICTURES.keys[event.key]);
};

// The hand-over. The picture stays until the game has taken every press and has drawn the result.

mayUncover = () => {
  if (!isPictured()) return true;
  if (host.state.busy || framesToWait-- > 0 || pointerIsDown) return false;
  if (!waitingPresses.length) return true;
  const { board, pass } = waitingPresses.shift();
  if (board === boardOf(host.state.link)) pass();
  framesToWait = 2; // One for the press, and one for the report.
  return false;
};

addEventListener("gamestart", async () => {
  if (shownPicture && !lessMotion.matches) {
    stage.inert = true;
    document.body.append(stage);
    await stage.animate({ opacity: [1, 0] }, FADE).finished;
  }
  stage.remove();
});

addEventListener("resize", () => started || showPicture());
addEventListener("hashchange", followAddress);
if (!wanted.kept) followAddress(); // What a tab has kept may change the screen.
