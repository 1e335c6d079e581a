// Building elements. Children are nodes or text, never markup.

const SVG_NAMESPACE = "http://www.w3.org/2000/svg";
const isAttributes = (value) => value?.constructor === Object;
const isPresent = (value) => value !== false && value !== null && value !== undefined;

/** Replaces the children of `node`. Arrays are flattened; false, null and undefined are skipped. */
export function setChildren(node, ...children) {
  node.replaceChildren(...children.flat(Infinity).filter(isPresent));
  return node;
}

function fillElement(node, ...children) {
  for (const [name, value] of Object.entries(isAttributes(children[0]) ? children.shift() : {})) {
    if (typeof value === "function") node.addEventListener(name.slice("on".length), value);
    else if (name === "style") Object.entries(value).forEach((pair) => node.style.setProperty(...pair));
    else if (isPresent(value)) node.setAttribute(name, value === true ? "" : value);
  }
  return setChildren(node, children);
}

const createTags = (create) =>
  new Proxy(
    {},
    {
      get:
        (_, tag) =>
        (...rest) =>
          fillElement(create(tag), ...rest),
    },
  );

/** `html.a({ href, onclick }, "text")` returns an element. The attributes are optional. */
export const html = createTags((tag) => document.createElement(tag));
export const svg = createTags((tag) => document.createElementNS(SVG_NAMESPACE, tag));

export const isTyping = ({ target }) => target.matches("input:not([type=checkbox]), textarea, select");
export const hasModifier = (event) => event.ctrlKey || event.metaKey || event.altKey;
export const joinNodes = (nodes, separator) =>
  nodes.filter(Boolean).flatMap((node, index) => (index ? [separator, node] : node));

/** Makes the links in `container` one tab stop, within which the arrow keys move. */
export function addRovingFocus(container) {
  const links = [...container.querySelectorAll("a")];
  const setTabStop = (stop) => links.forEach((link) => (link.tabIndex = link === stop ? 0 : -1));
  setTabStop(container.querySelector("[aria-current]") ?? links[0]);
  container.onkeydown = (event) => {
    const index = links.indexOf(event.target);
    const [previous, next] = [index - 1, index + 1];
    const indices = {
      ArrowUp: previous,
      ArrowLeft: previous,
      ArrowDown: next,
      ArrowRight: next,
      Home: 0,
      End: links.length - 1,
    };
    const link = !hasModifier(event) && links[indices[event.key]];
    if (!link) return;
    event.preventDefault();
    setTabStop(link);
    link.focus();
  };
  return container;
}
