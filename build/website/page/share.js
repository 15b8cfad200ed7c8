// Copying and saving. Where the browser refuses, the thing itself is offered to be taken by hand.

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
      news.push(["notice", `The browser would not copy ${text}`]);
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
function sendToDownloads(name, href) {
  Object.assign(document.createElement("a"), { download: name, href }).click();
  const allowed = !isSandboxed();
  news.push(["notice", allowed ? `Sent ${name} to your downloads.` : MAY_BLOCK]);
  return allowed;
}

/** Saves a PNG, or else a text. */
function save(name, base64) {
  asGesture(() => {
    const [bytes, isPicture] = [fromBase64(base64), name.endsWith(".png")];
    const href = URL.createObjectURL(new Blob([bytes], { type: isPicture ? "image/png" : "application/octet-stream" }));
    setTimeout(() => URL.revokeObjectURL(href), 60000);
    if (sendToDownloads(name, href)) return;
    if (isPicture) {
      const picture = { src: `data:image/png;base64,${base64}`, alt: name };
      offerByHand(`${MAY_BLOCK} To save the picture, right-click it or hold it.`, "img", picture);
    } else {
      offerText(`${MAY_BLOCK} You can copy ${name} from here.`, new TextDecoder().decode(bytes));
    }
  });
}

function downloadOneFile() {
  asGesture(() => {
    if (sendToDownloads(oneFile, oneFile)) return;
    offerText(`${MAY_BLOCK} The file is at this address.`, new URL(oneFile, location).href);
  });
}

function fromBase64(base64) {
  if (Uint8Array.fromBase64) return Uint8Array.fromBase64(base64);
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  return bytes;
}

// A link that is pasted on the game opens here, whichever copy of the game it came from.
addEventListener("paste", (event) => {
  const link = event.clipboardData.getData("text/plain").trim().match(/^\S*#(\S*)$/)?.[1];
  if (link !== undefined && !offer.open) location.hash = link;
});
