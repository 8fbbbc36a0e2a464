import { Failure } from '../common/failure.js';
import { percentDecode, quote } from '../common/text.js';
import type { FilePath } from '../iobroker/files-db.js';

const SCHEME = /^iobfile:\/\//i;
// The database reads these as wildcards or separators, or silently removes them.
const RESERVED = /\.\.|[*?[\]\p{Cc}]|\$%\$/u;

function badPath(typed: string, reason: string): Failure {
  return new Failure(
    'invalid_argument',
    `The path ${quote(typed)} ${reason}.`,
    'Use <adapter>/<folder>/<file>, such as 0_userdata.0/notes/a.txt.',
  );
}

/** Takes `<storage>/<path>` or `iobfile://<storage>/<path>`. Stray slashes and backslashes are forgiven. */
export function parsePath(typed: string): FilePath {
  const text = SCHEME.test(typed.trim()) ? percentDecode(typed.trim().replace(SCHEME, '')) : typed.trim();
  const reserved = RESERVED.exec(text)?.[0];
  if (reserved) throw badPath(typed, `may not contain ${quote(reserved)}`);
  const [storage = '', ...segments] = text.split(/[/\\]/).filter((segment) => segment !== '' && segment !== '.');
  if (segments.includes('_data.json')) throw badPath(typed, "names the storage's own index");
  if (segments.some((segment) => Buffer.byteLength(segment) > 255))
    throw badPath(typed, 'has a part longer than 255 bytes');
  return { storage, name: segments.join('/') };
}

export function parseFilePath(typed: string): FilePath {
  const path = parsePath(typed);
  if (!path.name) throw badPath(typed, 'names no file or folder inside a storage');
  return path;
}

export function childPath({ storage, name }: FilePath, child: string): FilePath {
  return { storage, name: name ? `${name}/${child}` : child };
}
