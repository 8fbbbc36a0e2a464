import type { Express, NextFunction, Request, Response } from 'express';

const ENDPOINT = /^\/mcp\/?$/i;
const PREFIX = /^\/mcp(?=\/)/i;
const RESOURCE_METADATA = /^\/\.well-known\/oauth-protected-resource\/mcp\/?$/i;

/** Hands our paths in web's Express app to our own, and returns how to stop that. */
export function mountInWeb(web: Express, started: () => Promise<Express | undefined>): () => void {
  let isMounted = true;

  async function serve(request: Request, response: Response): Promise<void> {
    const handler = await started();
    if (handler) return void handler(request, response);
    const error_description = "The MCP server could not start. web's log says why.";
    response.status(503).json({ error: 'unavailable', error_description });
  }

  function mcpEndpoint(request: Request, response: Response, next: NextFunction): Promise<void> | void {
    return isMounted && ENDPOINT.test(request.path) ? serve(request, response) : next();
  }

  function mcpPages(request: Request, response: Response, next: NextFunction): Promise<void> | void {
    if (!isMounted || !(PREFIX.test(request.path) || RESOURCE_METADATA.test(request.path))) return next();
    request.url = request.url.replace(PREFIX, '');
    return serve(request, response);
  }

  const { stack } = web.router;
  if (stack.some(({ name }) => name === mcpEndpoint.name))
    throw new Error('Another instance of mcp already serves /mcp in this web instance.');
  web.use(mcpPages, mcpEndpoint);
  // The endpoint checks credentials itself and goes first. web's middleware would cap a request at 100 kB, refuse our
  // API tokens, and answer a missing or expired token without the challenge that makes a client sign in.
  stack.unshift(stack.pop()!);
  return () => void (isMounted = false);
}
