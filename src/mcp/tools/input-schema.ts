import type { Type } from '@nestjs/common';
import { targetConstructorToSchema } from 'class-validator-jsonschema';

export interface ObjectSchema {
  [keyword: string]: unknown;
  type: 'object';
  properties: Record<string, object>;
  required?: string[];
}

/** Nested classes are inlined by their field decorators, because many clients cannot follow a `$ref`. */
export function schemaOf(input: Type): ObjectSchema {
  const { properties = {}, required = [] } = targetConstructorToSchema(input) as Partial<ObjectSchema>;
  return { type: 'object', properties, ...(required.length > 0 && { required }) };
}
