import { isRecord, jsonOrUndefined, type JsonRecord, textOf } from '../common/json.js';
import type { Answer } from './upstream/session.js';

const META_KEY = 'iobroker/controller';

/** A model reads only the content, and some clients show it only the first block. */
function signContent(content: unknown[], controller: string, isStructured: boolean): unknown[] {
  const [first, ...others] = content;
  const text = isRecord(first) ? textOf(first.text) : '';
  const envelope = jsonOrUndefined(text);
  const name = JSON.stringify({ controller });
  // Beside structured content the text is its copy, and both must go on fitting the tool's schema.
  if (isStructured || !isRecord(envelope) || typeof envelope.ok !== 'boolean' || 'controller' in envelope)
    return [...content, { type: 'text', text: name }];
  // Spliced, because writing the JSON anew would round long numbers.
  return [{ ...(first as JsonRecord), text: `${text.trimEnd().slice(0, -1)},${name.slice(1)}` }, ...others];
}

function signResult(result: JsonRecord, controller: string): JsonRecord {
  const { content, structuredContent, _meta: meta } = result;
  return {
    ...result,
    ...(Array.isArray(content) && { content: signContent(content, controller, structuredContent !== undefined) }),
    _meta: { ...(isRecord(meta) && meta), [META_KEY]: controller },
  };
}

function signError(error: JsonRecord, controller: string): JsonRecord {
  const { message, data = {} } = error;
  return {
    ...error,
    message: `${textOf(message)} (controller: ${controller})`,
    data: isRecord(data) ? { controller, ...data } : data,
  };
}

/** Adds the name of the controller that an answer is from, and keeps all that the answer holds. */
export function signed({ result = {}, error }: Answer, controller: string): Answer {
  return error ? { error: signError(error, controller) } : { result: signResult(result, controller) };
}

/** Whoever approves an unlocking must see in which building. */
export function withAsker(message: JsonRecord, controller: string): JsonRecord {
  const { method, params } = message;
  if (method !== 'elicitation/create' || !isRecord(params)) return message;
  return { ...message, params: { ...params, message: `${controller}: ${textOf(params.message)}` } };
}
