import { applyDecorators } from '@nestjs/common';
import { Transform } from 'class-transformer';
import { IsBoolean, IsInt, IsString, Max, Min, ValidateBy } from 'class-validator';
import { parseBoolean } from '../common/typed-input.js';

export function Switch(): PropertyDecorator {
  return applyDecorators(
    Transform(({ value }) => parseBoolean(value) ?? value),
    IsBoolean({ message: 'must be true or false' }),
  );
}

/** The limits of each whole number, for the settings page to say. */
export const RANGES = new Map<string | symbol, [min: number, max: number]>();

export function Whole(min: number, max: number): PropertyDecorator {
  const message = `must be a whole number from ${min} to ${max}`;
  return applyDecorators(
    (_: object, name?: string | symbol) => void RANGES.set(name!, [min, max]),
    Transform(({ value }) => (typeof value === 'string' ? Number(value) : value)),
    IsInt({ message }),
    Min(min, { message }),
    Max(max, { message }),
  );
}

export function Text(clean: (text: string) => string = (text) => text): PropertyDecorator {
  return applyDecorators(
    Transform(({ value }) => (typeof value === 'string' ? clean(value.trim()) : value)),
    IsString({ message: 'must be text' }),
  );
}

/** Text, which a number set from the command line becomes. */
export function Price(): PropertyDecorator {
  return applyDecorators(
    Transform(({ value }) => (typeof value === 'number' ? String(value) : value)),
    Text(),
  );
}

/** A list, or one text that separates its items with commas, semicolons or lines. */
export function List(clean: (text: string) => string = (text) => text): PropertyDecorator {
  const split = (item: unknown): unknown[] =>
    typeof item === 'string'
      ? item
          .split(/[,;\n]/)
          .map((part) => part.trim())
          .filter(Boolean)
          .map(clean)
      : [item];
  return applyDecorators(
    Transform(({ value }) => [value].flat().flatMap(split)),
    IsString({ each: true, message: 'must be a list of texts' }),
  );
}

export function Must(message: string, holds: (text: string) => boolean): PropertyDecorator {
  const validate = (value: unknown): boolean => typeof value === 'string' && holds(value);
  return ValidateBy({ name: 'must', validator: { validate } }, { each: true, message: `must ${message}` });
}

/** A room's bare name would match nothing, and so protect nothing. */
export function IdList(): PropertyDecorator {
  return applyDecorators(
    List((text) => text.normalize().replace(/\.$/, '')),
    Must('list ids or patterns, such as hue.0.* or enum.rooms.bedroom', (text) => /[.*]/.test(text)),
  );
}
