import { isDeepStrictEqual } from 'node:util';
import { isRecord, type JsonRecord } from '../../common/json.js';

const ARITHMETIC_TOKEN =
  /\s+|\d+(?:\.\d+)?(?![\w.])|(?:val|[st]?[mM](?:in|ax)|true|false|null|parseFloat|parseInt|Number|Math\.(?:round|floor|ceil|trunc|abs|min|max|pow|sqrt))(?![\w.$])|[=!]==?|[<>]=?|&&|\|\||[-+*%(),?:!]|\/(?![/*])/y;
// Harmless tokens that assign when they stand together: `Number++` would replace the global in every adapter.
const HIDDEN_ASSIGNMENT = /\+\+|--|<<=|>>=/;
// How the controller starts an instance: which file, from where, with which flags.
const LAUNCH_KEYS = ['main', 'nodeProcessParams', 'installedFrom', 'webExtension', 'name'];

/** Numbers, `val`, operators and a few Math functions. Without strings, brackets or assignment it can reach nothing. */
export function isPlainArithmetic(formula: string): boolean {
  if (formula.length > 500 || HIDDEN_ASSIGNMENT.test(formula)) return false;
  let previous = '';
  for (let position = 0; position < formula.length; position = ARITHMETIC_TOKEN.lastIndex) {
    ARITHMETIC_TOKEN.lastIndex = position;
    const token = ARITHMETIC_TOKEN.exec(formula)?.[0];
    // A slash that follows no operand would open a regular expression.
    if (token === undefined || (token === '/' && !/[\w)]$/.test(previous))) return false;
    previous = token.trim() || previous;
  }
  return true;
}

function partOf(object: object | undefined, key: string): JsonRecord {
  const part = (object as JsonRecord | undefined)?.[key];
  return isRecord(part) ? part : {};
}

/** What in this write is code, if anything. Code runs with the rights of the ioBroker process, shell included. */
export function codeIn(before: ioBroker.Object | undefined, after: ioBroker.Object): string | undefined {
  const [was, is] = [partOf(before, 'common'), partOf(after, 'common')];
  const changedKeys = Object.keys({ ...was, ...is }).filter((key) => !isDeepStrictEqual(was[key], is[key]));

  if (after.type === 'script' || after._id.startsWith('script.')) {
    const isFolder = after.type !== 'script' && !('source' in is);
    if (!isFolder && (!before || changedKeys.some((key) => key !== 'enabled'))) return 'A script';
  }
  for (const direction of ['read', 'write']) {
    const formula = partOf(is, 'alias')[direction];
    const isNew = formula !== partOf(was, 'alias')[direction];
    if (formula && isNew && !(typeof formula === 'string' && isPlainArithmetic(formula))) {
      return 'An alias formula beyond plain arithmetic';
    }
  }
  if (/^system\.(?:adapter|host)\./.test(after._id) && ['instance', 'adapter', 'host'].includes(after.type)) {
    if (!before || changedKeys.some((key) => LAUNCH_KEYS.includes(key))) return 'How an instance is started';
    const runsCode = /^system\.adapter\.(?:javascript|node-red)\./.test(after._id);
    if (runsCode && !isDeepStrictEqual(before.native, after.native)) return "A script engine's configuration";
  }
  // The database evaluates the views of design documents; a repository's link decides what gets installed.
  return after.type === 'design' || after._id.startsWith('_design') || after._id === 'system.repositories'
    ? 'This object'
    : undefined;
}
