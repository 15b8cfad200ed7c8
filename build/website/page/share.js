// Copying, pasting, saving and opening. Where the browser refuses, the thing itself is offered to
// be taken by hand.

const NO_ADDRESS = "This game runs from your disk, so only the part from “#” on was copied. " +
  "Anyone can paste it into their own copy of the game, or add it to that copy's address.";

const offer = element("offer");
element("offer-close").onclick = () => offer.close();
offer.onclose = takeKeys;

function offerByHand(words, tag, properties) {
  const item = Object.assign(document.createElement(tag), properties);
  element("offer-words").textContent = words;
  element("offer-item").replaceChildren(item);
  if (!offer.open) offer.showModal();
  return item;
}

function offerText(words, value) {
  offerByHand(words, "textarea", { value, readOnly: true, ariaLabel: "Text to copy" }).select();
}

function embedSnippet(address) {
  const source = address.replace(/[&"<>]/g, (character) => `&#${character.charCodeAt(0)};`);
  return `<iframe src="${source}" title="SVERL Tac Toe" width="100%" height="600" ` +
    `style="border: 0" allow="clipboard-write"></iframe>`;
}

/** The old way, which needs neither HTTPS nor the permission of the page around a frame. */
function copyByCommand(text) {
  let copied = false;
  document.oncopy = (event) => {
    event.clipboardData.setData("text/plain", text);
    event.preventDefault();
    copied = true;
  };
  const allowed = document.execCommand("copy");
  document.oncopy = null;
  return allowed && copied;
}

function copy({ kind, link, done }) {
  const address = onDisk ? `#${link}` : addressOf(link);
  const text = kind === "embed" ? embedSnippet(address) : address;
  asGesture(async () => {
    try {
      if (!copyByCommand(text)) await navigator.clipboard.writeText(text);
      news.push(["notice", onDisk ? `${done} ${NO_ADDRESS}` : done]);
    } catch {
      news.push(["problem", `The browser would not copy ${text}`]);
      offerText("The browser would not copy this. You can copy it from here.", text);
    }
  });
}

/** Any sandbox forbids setting the domain. Whether it also forbids downloads cannot be seen. */
function isSandboxed() {
  try {
    if (framed) document.domain = document.domain;
    return false;
  } catch {
    return true;
  }
}

const MAY_BLOCK = "The page around the game may block downloads.";

/** Returns whether the download is known to be allowed. */
function sendToDownloads(name, bytes, type = "application/octet-stream") {
  const href = URL.createObjectURL(new Blob([bytes], { type }));
  setTimeout(() => URL.revokeObjectURL(href), 60000);
  Object.assign(document.createElement("a"), { download: name, href }).click();
  const allowed = !isSandboxed();
  news.push(allowed ? ["notice", `Sent ${name} to your downloads.`] : ["problem", MAY_BLOCK]);
  return allowed;
}

/** Saves a PNG, or else a text. */
function save(name, base64) {
  asGesture(() => {
    const [bytes, isPicture] = [fromBase64(base64), name.endsWith(".png")];
    if (sendToDownloads(name, bytes, isPicture ? "image/png" : undefined)) return;
    if (isPicture) {
      const picture = { src: `data:image/png;base64,${base64}`, alt: name };
      offerByHand(`${MAY_BLOCK} To save the picture, right-click it or hold it.`, "img", picture);
    } else {
      offerText(`${MAY_BLOCK} You can copy ${name} from here.`, new TextDecoder().decode(bytes));
    }
  });
}

/** Saves one of the site's own files. It is fetched first, so that we know whether it came. */
async function download(name) {
  news.push(["notice", `Downloading ${name}…`]);
  try {
    const reply = await fetchUnwatched(name, { cache: "no-cache" });
    if (!reply.ok) return news.push(["problem", `The server would not send ${name}.`]);
    if (sendToDownloads(name, await reply.blob())) return;
    offerText(`${MAY_BLOCK} The file is at this address.`, new URL(name, location).href);
  } catch {
    news.push(["problem", `Downloading ${name} needs the network. Connect, and try again.`]);
  }
}

/** Opens a whole address in a new tab. Any other is a file of this site. */
function openAddress(address) {
  if (!/^https?:/.test(address)) return void download(address);
  asGesture(() => {
    const tab = open(address);
    if (tab) ifAllowed(() => (tab.opener = null)); // With "noopener", a refusal could not be seen.
    else offerText("The browser would not open a new tab. You can copy the address from here.", address);
  });
}

function fromBase64(base64) {
  if (Uint8Array.fromBase64) return Uint8Array.fromBase64(base64);
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  return bytes;
}

addEventListener("paste", (event) => {
  if (!offer.open) news.push(["pasted", event.clipboardData.getData("text/plain")]);
});
