interface SwaggerRequest extends RequestInit {
  url: string;
  headers: Record<string, string>;
  userFetch?: (url: string, request: RequestInit) => Promise<Response>;
}

/**
 * Does for `/mcp` what Swagger UI cannot: it names only one type in Accept, keeps no session, and shows an answer only
 * once that has ended. This function is sent to the browser as text, so it may use only the browser's globals.
 */
export function completeMcpRequest(request: SwaggerRequest): SwaggerRequest {
  if (!/\/mcp(?:\?|$)/.test(request.url)) return request;
  const page = globalThis as { mcpSession?: string };
  request.headers.accept = 'application/json, text/event-stream';
  if (page.mcpSession) request.headers['Mcp-Session-Id'] ??= page.mcpSession;
  request.userFetch = async (url, options): Promise<Response> => {
    const response = await fetch(url, options);
    page.mcpSession = response.headers.get('mcp-session-id') ?? page.mcpSession;
    if (request.method !== 'GET' || !response.ok) return response;
    const firstSeconds = new TransformStream({
      start: (stream): void => void setTimeout(() => stream.terminate(), 3000),
    });
    return new Response(response.body?.pipeThrough(firstSeconds), response);
  };
  return request;
}
