import type { Type } from '@nestjs/common';
import { plainToInstance } from 'class-transformer';
import { validateSync, type ValidationError } from 'class-validator';
import { Failure } from '../../common/failure.js';
import { type JsonRecord, nestsDeeperThan } from '../../common/json.js';
import { LIMITS } from '../../common/limits.js';
import { abbreviate } from '../../common/text.js';
import { parseBoolean } from '../../common/typed-input.js';
import { nearestName } from '../../common/typos.js';
import { schemaOf } from './input-schema.js';
import type { RegisteredTool } from './tool-registry.js';

const PROBLEMS_SHOWN = 5;
// What n8n adds to every call, and what Cursor sends to a tool that takes nothing.
const ADDED_BY_CLIENTS = ['toolCallId', 'sessionId', 'chatInput', 'random_string', '_meta'];
// These could be a misplaced argument, so they are taken for a client's only beside one of the others.
const ADDED_BESIDE = ['action', 'tool'];

export interface Input {
  input: object;
  ignored: string[];
}

interface Shape {
  properties: object;
}

interface Problem {
  text: string;
  /** What the object in which it lies takes. */
  hint: string;
}

const keysOf = (shape: Shape | undefined): string[] => Object.keys(shape?.properties ?? {});
const takes = (name: string, shape: Shape | undefined): string =>
  `${name} takes ${keysOf(shape).join(', ') || 'no arguments'}.`;

function unknownKey(path: string, key: string, shape: Shape | undefined): string {
  const [shown, near] = [abbreviate(key, 100), nearestName(key.slice(0, 100), keysOf(shape))];
  return `${path}${shown} is not an argument${near ? ` (did you mean ${near}?)` : ''}`;
}

function problemsIn(errors: ValidationError[], top: Shape, name: string, path: string = ''): Problem[] {
  return errors.flatMap(({ target, property, value, constraints = {}, children = [] }) => {
    const [message] = Object.values(constraints);
    const inner = Array.isArray(target) ? `${name}[]` : path ? `${name}.${property}` : property;
    if (!message) return problemsIn(children, top, inner, `${path}${property}.`);
    const shape = path ? schemaOf(target!.constructor as Type) : top;
    const text =
      'whitelistValidation' in constraints
        ? unknownKey(path, property, shape)
        : value === undefined
          ? `${path}${property} is missing`
          : path + message;
    return [{ text, hint: takes(name, shape) }];
  });
}

/** An unknown argument is refused: a misspelt filter would return everything, and a misplaced `ack` make a wrong write. */
export function readInput({ definition, listed: { inputSchema } }: RegisteredTool, args: JsonRecord): Input {
  if (nestsDeeperThan(args, LIMITS.argumentDepth))
    throw new Failure(
      'too_large',
      `The arguments nest deeper than ${LIMITS.argumentDepth} levels.`,
      'Send a flatter value.',
    );
  const { known = [], others = [] } = Object.groupBy(Object.keys(args), (key) =>
    Object.hasOwn(inputSchema.properties, key) ? 'known' : 'others',
  );
  const isAddedTo = others.some((key) => ADDED_BY_CLIENTS.includes(key));
  // A reading call changes nothing, so it is its own dry run.
  const ignored = others.filter(
    (key) => key === 'dry_run' || (isAddedTo && [...ADDED_BY_CLIENTS, ...ADDED_BESIDE].includes(key)),
  );
  const input = plainToInstance(
    definition.input,
    Object.fromEntries(known.filter((key) => key !== 'dry_run').map((key) => [key, args[key]])),
  );
  const errors = validateSync(input, { whitelist: true, forbidNonWhitelisted: true, forbidUnknownValues: false });
  const atTop = [
    ...others
      .filter((key) => !ignored.includes(key))
      .slice(0, PROBLEMS_SHOWN)
      .map((key) => unknownKey('', key, inputSchema)),
    ...(parseBoolean(args.dry_run || false) === undefined ? ['dry_run must be true or false'] : []),
  ];
  const problems = [
    ...atTop.map((text) => ({ text, hint: takes(definition.name, inputSchema) })),
    ...problemsIn(errors, inputSchema, definition.name),
  ].slice(0, PROBLEMS_SHOWN);
  if (problems.length === 0) return { input, ignored };
  throw new Failure(
    'invalid_argument',
    `${problems.map(({ text }) => text).join('; ')}.`,
    [...new Set(problems.map(({ hint }) => hint))].join(' '),
  );
}
