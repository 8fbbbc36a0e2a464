import type { INestApplication } from '@nestjs/common';
import { DocumentBuilder, type OpenAPIObject, SwaggerModule } from '@nestjs/swagger';
import { PACKAGE } from '../common/package-info.js';
import { Pages } from '../pages/pages.js';
import { MCP_OPERATIONS } from './mcp-operations.js';
import { completeMcpRequest } from './swagger-requests.js';

export function serveOpenApi(app: INestApplication): void {
  const build = (): OpenAPIObject => {
    const base = new DocumentBuilder()
      .setTitle('ioBroker MCP server')
      .setDescription(
        'Authorize with an API token (bearer) or with an ioBroker user (basic). Tokens, clients and grants need an ' +
          'administrator. /mcp and /metrics need credentials only while sign-in is on.',
      )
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
      paths: { '/mcp': MCP_OPERATIONS, ...Object.fromEntries(routes.filter(([path]) => path !== '/mcp/')) },
    };
  };
  SwaggerModule.setup('api/docs', app, build, {
    jsonDocumentUrl: 'api/openapi.json',
    raw: ['json'],
    customSiteTitle: 'ioBroker MCP server',
    swaggerOptions: { validatorUrl: null, requestInterceptor: completeMcpRequest },
  });
}
