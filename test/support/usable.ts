import axe from 'axe-core';
import type { Frame, Page } from 'playwright-core';
import { expect } from 'vitest';

/** What axe-core finds wrong, a line for each element. */
export async function accessibilityFaults(shown: Page | Frame): Promise<string[]> {
  await shown.evaluate(axe.source);
  const { violations }: axe.AxeResults = await shown.evaluate('axe.run()');
  return violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html.slice(0, 120)}`));
}

/** Runs in the page: text and controls that stick out sideways, or lie on top of each other. */
function layoutFaults(): string[] {
  const boxes: { node: Node; label: string; box: DOMRect }[] = [];
  const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT | NodeFilter.SHOW_ELEMENT);
  while (walker.nextNode()) {
    const node = walker.currentNode;
    const element = node instanceof Element ? node : node.parentElement!;
    if (
      !element.checkVisibility() ||
      element.closest('option, .unseen') ||
      element.closest('textarea') === node.parentNode
    )
      continue;
    const range = new Range();
    range.selectNode(node);
    const isControl = node instanceof Element && node.matches('input, select, textarea, button, img');
    const own = isControl ? [element.getBoundingClientRect()] : node instanceof Text ? range.getClientRects() : [];
    const label = isControl ? element.outerHTML.slice(0, 60) : node.textContent!.trim().slice(0, 60);
    for (const box of own) if (label && box.width > 1) boxes.push({ node, label, box });
  }
  const { clientWidth, scrollWidth } = document.documentElement;
  const faults = scrollWidth > clientWidth ? [`The page is ${scrollWidth} px wide`] : [];
  for (const [index, { node, label, box }] of boxes.entries()) {
    if (box.right > clientWidth + 1 || box.left < -1) faults.push(`"${label}" sticks out`);
    for (const other of boxes.slice(index + 1)) {
      const width = Math.min(box.right, other.box.right) - Math.max(box.left, other.box.left);
      const height = Math.min(box.bottom, other.box.bottom) - Math.max(box.top, other.box.top);
      if (width > 2 && height > 0.3 * Math.min(box.height, other.box.height) && !node.contains(other.node))
        faults.push(`"${label}" overlaps "${other.label}"`);
    }
  }
  return [...new Set(faults)];
}

/** The page passes axe-core in both colour schemes, and holds together from 320 px up, with text twice as large too. */
export async function expectUsable(shown: Page, widths = [320, 760, 1280]) {
  const [size, devtools] = [shown.viewportSize()!, await shown.context().newCDPSession(shown)];
  const faults: string[] = [];
  for (const colorScheme of ['dark', 'light'] as const) {
    await shown.emulateMedia({ colorScheme });
    faults.push(...(await accessibilityFaults(shown)).map((fault) => `${colorScheme}: ${fault}`));
  }
  // The browser's own setting for the size of text.
  for (const standard of [32, 16]) {
    await devtools.send('Page.setFontSizes', { fontSizes: { standard } });
    for (const width of widths) {
      await shown.setViewportSize({ width, height: size.height });
      faults.push(...(await shown.evaluate(layoutFaults)).map((fault) => `${width} px, ${standard} px text: ${fault}`));
    }
  }
  await shown.setViewportSize(size);
  expect(faults.slice(0, 15), shown.url()).toEqual([]);
}
