import type { INestApplication } from '@nestjs/common';
import { DocumentBuilder, type OpenAPIObject, SwaggerModule } from '@nestjs/swagger';
import { PACKAGE } from '../common/package-info.js';
import { Pages } from '../pages/pages.js';

const MCP_PATH: OpenAPIObject['paths'][string] = {
  post: {
    operationId: 'sendMcpMessage',
    tags: ['mcp'],
    summary: 'Send a JSON-RPC message (Streamable HTTP)',
    requestBody: { required: true, content: { 'application/json': { schema: { type: 'object' } } } },
    responses: {
      200: { description: 'The answer, as JSON or as an event stream' },
      202: { description: 'A notification was accepted' },
      400: { description: 'Broken JSON, or neither a session nor initialize' },
      401: { description: 'No or wrong credentials' },
      403: { description: 'A foreign Origin or Host, or a missing scope' },
      404: { description: 'An unknown session' },
      413: { description: 'Too large' },
    },
  },
  get: {
    operationId: 'openMcpStream',
    tags: ['mcp'],
    summary: "Open a session's stream of notifications",
    responses: { 200: { description: 'An event stream' } },
  },
  delete: {
    operationId: 'endMcpSession',
    tags: ['mcp'],
    summary: 'End a session',
    responses: { 200: { description: 'Ended' } },
  },
};

export function serveOpenApi(app: INestApplication): void {
  const build = (): OpenAPIObject => {
    const base = new DocumentBuilder()
      .setTitle('ioBroker MCP server')
      .setVersion(PACKAGE.version)
      .addBasicAuth()
      .addBearerAuth({ type: 'http', bearerFormat: 'opaque' })
      .build();
    const document = SwaggerModule.createDocument(app, base, { operationIdFactory: (_controller, method) => method });
    const pages = app.get(Pages);
    const routes = Object.entries(document.paths).map(([path, item]) => [pages.path(path), item] as const);
    // Inside web, our root is the endpoint.
    return {
      ...document,
      paths: { '/mcp': MCP_PATH, ...Object.fromEntries(routes.filter(([path]) => path !== '/mcp/')) },
    };
  };
  SwaggerModule.setup('api/docs', app, build, {
    jsonDocumentUrl: 'api/openapi.json',
    raw: ['json'],
    customSiteTitle: 'ioBroker MCP server',
    swaggerOptions: { validatorUrl: null },
  });
}
