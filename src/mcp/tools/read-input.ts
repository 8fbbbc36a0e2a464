import { plainToInstance } from 'class-transformer';
import { validateSync, type ValidationError } from 'class-validator';
import { Failure } from '../../common/failure.js';
import { type JsonRecord, nestsDeeperThan } from '../../common/json.js';
import { LIMITS } from '../../common/limits.js';
import { abbreviate } from '../../common/text.js';
import { parseBoolean } from '../../common/typed-input.js';
import type { RegisteredTool } from './tool-registry.js';

const PROBLEMS_SHOWN = 5;

export interface Input {
  input: object;
  ignored: string[];
}

interface Shape {
  properties?: Record<string, Shape | undefined>;
  items?: Shape;
}

function problemsIn(errors: ValidationError[], path: string = ''): string[] {
  return errors.flatMap(({ property, value, constraints = {}, children = [] }) => {
    const message = Object.values(constraints)[0];
    if (!message) return problemsIn(children, `${path}${property}.`);
    if ('whitelistValidation' in constraints) return [`${path}${abbreviate(property, 100)} is not an argument`];
    return [value === undefined ? `${path}${property} is missing` : path + message];
  });
}

/** What each nested object with an unknown key takes instead. */
function nestedHints(errors: ValidationError[], schema: Shape | undefined, path: string = ''): string[] {
  return errors.flatMap(({ property, constraints = {}, children = [] }) => {
    if ('whitelistValidation' in constraints && schema?.properties)
      return [`${path} takes ${Object.keys(schema.properties).join(', ')}.`];
    if (schema?.items) return nestedHints(children, schema.items, `${path}[]`);
    return nestedHints(children, schema?.properties?.[property], path ? `${path}.${property}` : property);
  });
}

/**
 * A tool that only reads ignores an unknown argument and says so, as some clients add their own. A tool that changes
 * something refuses it: a misplaced `ack` would otherwise be dropped and the wrong write reported as success.
 */
export function readInput({ definition, listed }: RegisteredTool, args: JsonRecord): Input {
  if (nestsDeeperThan(args, LIMITS.argumentDepth)) {
    throw new Failure(
      'too_large',
      `The arguments nest deeper than ${LIMITS.argumentDepth} levels.`,
      'Send a flatter value.',
    );
  }
  const { properties } = listed.inputSchema;
  const ignored = Object.keys(args).filter((key) => !Object.hasOwn(properties, key));
  const known = Object.fromEntries(
    Object.entries(args).filter(([key]) => Object.hasOwn(properties, key) && key !== 'dry_run'),
  );
  const input = plainToInstance(definition.input, known);
  const errors = validateSync(input, { whitelist: true, forbidNonWhitelisted: true, forbidUnknownValues: false });
  const shownIgnored = ignored.slice(0, PROBLEMS_SHOWN).map((key) => abbreviate(key, 100));
  const unknown = definition.effect === 'read' && errors.length === 0 ? [] : shownIgnored;
  const problems = [...problemsIn(errors), ...unknown.map((key) => `${key} is not an argument`)];
  if ('dry_run' in properties && parseBoolean(args.dry_run ?? false) === undefined)
    problems.push('dry_run must be true or false');
  if (problems.length === 0) return { input, ignored: shownIgnored };
  const hint = [
    ...new Set(nestedHints(errors, listed.inputSchema as Shape)),
    `${definition.name} takes ${Object.keys(properties).join(', ') || 'no arguments'}.`,
  ].join(' ');
  throw new Failure('invalid_argument', `${problems.slice(0, PROBLEMS_SHOWN).join('; ')}.`, hint);
}
