// Copying and saving. Where the browser refuses, the thing itself is offered to be taken by hand.

const offer = element("offer");
element("offer-close").onclick = () => offer.close();
offer.onclose = () => canvas.focus({ preventScroll: true });

function offerByHand(words, tag, properties) {
  const item = Object.assign(document.createElement(tag), properties);
  element("offer-words").textContent = words;
  element("offer-item").replaceChildren(item);
  if (!offer.open) offer.showModal();
  return item;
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
  const text = kind === "embed" ? embedSnippet(addressOf(link)) : addressOf(link);
  asGesture(async () => {
    try {
      if (!copyByCommand(text)) await navigator.clipboard.writeText(text);
      news.push(["notice", done]);
    } catch {
      news.push(["notice", `The browser would not copy ${text}`]);
      const words = "The browser would not copy this. You can copy it from here.";
      offerByHand(words, "textarea", { value: text, readOnly: true, ariaLabel: "Text to copy" }).select();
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

function savePng(name, base64) {
  asGesture(() => {
    const text = atob(base64);
    const bytes = new Uint8Array(text.length).map((_, index) => text.charCodeAt(index));
    const href = URL.createObjectURL(new Blob([bytes], { type: "image/png" }));
    Object.assign(document.createElement("a"), { download: name, href }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60000);
    if (!isSandboxed()) return news.push(["notice", `Sent ${name} to your downloads.`]);
    const words = "The page around the game may block downloads.";
    news.push(["notice", words]);
    const picture = { src: `data:image/png;base64,${base64}`, alt: name };
    offerByHand(`${words} To save the picture, right-click it or hold it.`, "img", picture);
  });
}
