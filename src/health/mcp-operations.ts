import type { OpenAPIObject } from '@nestjs/swagger';
import { TOOLSETS } from '../settings/settings.js';

type Path = OpenAPIObject['paths'][string];

const SHARED: Partial<NonNullable<Path['get']>> = {
  tags: ['mcp'],
  security: [{ bearer: [] }, { basic: [] }],
  parameters: [
    {
      name: 'Mcp-Session-Id',
      in: 'header',
      schema: { type: 'string' },
      description: 'From the answer to initialize. Where it is left empty, Swagger UI sends the latest one',
    },
    {
      name: 'toolsets',
      in: 'query',
      schema: { type: 'string' },
      description: `Narrows the tools. Any of ${TOOLSETS.join(', ')}, with commas between`,
    },
  ],
};

const REFUSALS = {
  400: { description: 'Broken JSON, or neither a session nor initialize' },
  401: { description: 'No or wrong credentials' },
  403: { description: 'A foreign Origin or Host, or a missing scope' },
  404: { description: 'An unknown session' },
};

const EVENTS = { 'text/event-stream': { schema: { type: 'string' } } };
const example = (summary: string, method: string, params: object): { summary: string; value: object } => ({
  summary,
  value: { jsonrpc: '2.0', id: 1, method, params },
});

export const MCP_OPERATIONS: Path = {
  post: {
    ...SHARED,
    operationId: 'sendMcpMessage',
    summary: 'Send a JSON-RPC message (Streamable HTTP)',
    description: 'Begin with initialize. The Accept header must name both application/json and text/event-stream.',
    requestBody: {
      required: true,
      content: {
        'application/json': {
          schema: { type: 'object' },
          examples: {
            initialize: example('Start a session', 'initialize', {
              protocolVersion: '2025-11-25',
              capabilities: {},
              clientInfo: { name: 'Swagger UI', version: '1' },
            }),
            listTools: example('List the tools', 'tools/list', {}),
            callTool: example('Call a tool', 'tools/call', { name: 'list_rooms', arguments: {} }),
          },
        },
      },
    },
    responses: {
      200: {
        description: 'The answer, as an event stream or as JSON',
        headers: { 'Mcp-Session-Id': { schema: { type: 'string' } } },
        content: { ...EVENTS, 'application/json': { schema: { type: 'object' } } },
      },
      202: { description: 'A notification was accepted' },
      ...REFUSALS,
      406: { description: 'The Accept header lacks one of the two types' },
      413: { description: 'Too large' },
    },
  },
  get: {
    ...SHARED,
    operationId: 'openMcpStream',
    summary: "Open a session's stream of notifications",
    description: 'The stream does not end. Swagger UI shows what its first three seconds bring.',
    responses: { 200: { description: 'An event stream', content: EVENTS }, ...REFUSALS },
  },
  delete: {
    ...SHARED,
    operationId: 'endMcpSession',
    summary: 'End a session',
    responses: { 200: { description: 'Ended' }, ...REFUSALS },
  },
};
