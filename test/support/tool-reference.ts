import { format, resolveConfig } from 'prettier';
import { type Argument, argumentsOf, descriptionOf, rangeOf, typeOf } from './schemas.js';

const INTRODUCTION = `# Tools

This page is generated from the server's \`tools/list\`. After changing a tool, run \`npm test -- test/contract -u\`.

A result is JSON text: \`{ok: true, data}\` or \`{ok: false, error, code, hint}\`. A tool whose setting is off is neither
listed nor callable. \`language\` is one of ioBroker's eleven language codes, such as \`en\` or \`de\`.`;

const cell = (text: string) => text.replace(/[|*<_]/g, '\\$&');
const row = (...cells: string[]) => `| ${cells.join(' | ')} |`;
const table = (head: string[], rows: string[]) => [row(...head), row(...head.map(() => '-')), ...rows].join('\n');

function argumentRow({ path, required, schema }: Argument) {
  const fallback = required ? 'required' : 'default' in schema ? `\`${JSON.stringify(schema.default)}\`` : '';
  const type = typeOf(schema).replaceAll('|', ', ') + rangeOf(schema);
  return row(`\`${path}\``, type, fallback, cell(descriptionOf(schema)!));
}

function section({ name, description, annotations, inputSchema }: any) {
  const hints = Object.keys(annotations).filter((hint) => annotations[hint] === true);
  const rows = argumentsOf(inputSchema).map(argumentRow);
  return [
    `## ${name}`,
    cell(description),
    `Annotations: ${hints.map((hint) => `\`${hint}\``).join(', ') || 'none'}.`,
    rows.length > 0 ? table(['Argument', 'Type', 'Default', 'Meaning'], rows) : 'It takes no arguments.',
  ].join('\n\n');
}

export async function toolReference(tools: any[], settingsFor: (name: string) => string[]) {
  const sorted = tools.toSorted((a, b) => (a.name < b.name ? -1 : 1));
  const overview = sorted.map(({ name, title }) =>
    row(
      `[\`${name}\`](#${name})`,
      cell(title),
      settingsFor(name)
        .map((setting) => `\`${setting}\``)
        .join(', '),
    ),
  );
  const page = [INTRODUCTION, table(['Tool', 'Purpose', 'Needs'], overview), ...sorted.map(section)].join('\n\n');
  return format(page, { ...(await resolveConfig('docs/tools.md')), parser: 'markdown' });
}
