import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, it } from 'vitest';

const docs = readdirSync('docs').map((file) => join('docs', file));
const pages = ['README.md', ...docs.filter((file) => file.endsWith('.md'))];

const proseOf = (page: string) => readFileSync(page, 'utf8').replaceAll(/^ *```.*?^ *```/gms, '');

/** As GitHub makes them from the headings. */
function anchorsOf(page: string) {
  const slugs = [...proseOf(page).matchAll(/^#+ (.+)$/gm)].map(([, heading]) =>
    heading!
      .toLowerCase()
      .replaceAll(/[^\p{L}\p{N}_ -]/gu, '')
      .replaceAll(' ', '-'),
  );
  return slugs.map((slug, index) => {
    const earlier = slugs.slice(0, index).filter((other) => other === slug).length;
    return earlier > 0 ? `${slug}-${earlier}` : slug;
  });
}

function relativeLinks(page: string, text = proseOf(page)) {
  return [...text.matchAll(/\]\((?![a-z]+:)([^)#\s]*)(?:#([^)\s]*))?\)/g)].map(([, path, anchor]) => ({
    file: path ? join(dirname(page), path) : page,
    anchor,
  }));
}

describe('the manual', () => {
  it.each(pages)('%s links only to files and headings that exist', (page) => {
    const broken = relativeLinks(page).filter(
      ({ file, anchor }) => !existsSync(file) || (anchor !== undefined && !anchorsOf(file).includes(anchor)),
    );
    expect(broken).toEqual([]);
  });

  it("has every page in the README's index", () => {
    const index = proseOf('README.md')
      .split(/^## /m)
      .find((section) => section.startsWith('Documentation'));
    const listed = relativeLinks('README.md', index ?? '').map(({ file }) => file);
    expect(listed.toSorted()).toEqual(pages.slice(1).toSorted());
  });

  it('shows every picture that it keeps', () => {
    const linked = pages.flatMap((page) => relativeLinks(page)).map(({ file }) => file);
    expect(docs.filter((file) => !linked.includes(file))).toEqual([]);
  });
});

describe('the first-day guide', () => {
  const labelsIn = (page: string) =>
    [...proseOf(page).matchAll(/\*\*(.+?)\*\*/gs)].map(([, label]) => label!.replaceAll(/\s+/g, ' '));

  /** The texts of the console and of the settings page, by their keys. */
  const textsIn = (language: string) =>
    new Map(
      ['src/i18n', 'admin/i18n'].flatMap((folder) =>
        readdirSync(folder, { recursive: true, encoding: 'utf8' })
          .filter((file) => file === `${language}.json` || file.endsWith(`.${language}.json`))
          .flatMap((file) => Object.entries<string>(JSON.parse(readFileSync(join(folder, file), 'utf8'))))
          .map(([key, text]) => [`${folder}:${key}`, text] as const),
      ),
    );

  it('has in bold only what the pages show, and the same in German', () => {
    const [english, german] = [textsIn('en'), textsIn('de')];
    const shown = [...english].map(([key, text]) => `${text} / ${german.get(key)}`);
    const [labels, translated] = [labelsIn('docs/first-day.md'), labelsIn('docs/first-day.de.md')];
    const pairs = labels.map((label, index) => `${label} / ${translated[index]}`);
    expect(pairs.length).toBeGreaterThan(0);
    expect(translated).toHaveLength(labels.length);
    expect(pairs.filter((pair) => !shown.includes(pair))).toEqual([]);
  });
});
