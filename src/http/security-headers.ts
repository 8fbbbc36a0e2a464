import type { RequestHandler } from 'express';
import helmet from 'helmet';

export function securityHeaders(): RequestHandler {
  const forPages = helmet({
    // Many installations speak plain HTTP on their own network, where forcing HTTPS would break every page.
    strictTransportSecurity: false,
    // A client that signs in through a pop-up loses its link to it at the first page or redirect with this header.
    crossOriginOpenerPolicy: false,
    contentSecurityPolicy: { directives: { upgradeInsecureRequests: null } },
  });
  return (request, response, next) => {
    const { accept = '' } = request.headers;
    if (!accept.includes('text/event-stream') || accept.includes('text/html')) return forPages(request, response, next);
    // No browser asks for a page this way, so a small call is spared a dozen headers.
    response.removeHeader('X-Powered-By');
    response.setHeader('X-Content-Type-Options', 'nosniff');
    response.setHeader('Cross-Origin-Resource-Policy', 'same-origin');
    next();
  };
}
