type Child = Node | string | false | undefined;

/** Strings become text nodes, so a name can never become markup. */
export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  className: string,
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const node = document.createElement(tag);
  if (className) node.className = className;
  node.append(...children.filter((child) => child !== false && child !== undefined));
  return node;
}

function swatch(color: string): HTMLElement {
  const node = element('i', 'swatch');
  node.style.background = color;
  return node;
}

/** A series' name behind its colour. */
export function keyed(name: string, color: string): HTMLElement {
  return element('span', 'key', swatch(color), element('span', '', name));
}
