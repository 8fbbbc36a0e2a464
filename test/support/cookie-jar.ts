/** Follows redirects and keeps cookies as a browser does, for flows that need no rendering. */
export class CookieJar {
  private readonly cookies = new Map<string, string>();

  async step(url: string | URL, init: RequestInit = {}) {
    const cookie = [...this.cookies].map((pair) => pair.join('=')).join('; ');
    const response = await fetch(url, {
      ...init,
      redirect: 'manual',
      headers: { accept: 'text/html', cookie, ...(init.headers as object) },
    });
    for (const header of response.headers.getSetCookie()) {
      const [, name = '', value = ''] = /^([^=]+)=([^;]*)/.exec(header) ?? [];
      this.cookies.set(name, value);
    }
    return response;
  }

  /** Stops before a redirect to a URL that `until` accepts. */
  async visit(start: string | URL, init: RequestInit = {}, until: (url: URL) => boolean = () => false) {
    let url = new URL(start);
    let response = await this.step(url, init);
    while (response.headers.has('location')) {
      url = new URL(response.headers.get('location')!, url);
      if (until(url)) break;
      response = await this.step(url);
    }
    return { url, status: response.status, headers: response.headers, text: await response.text() };
  }

  /** Posts a page's first form with its hidden fields. */
  submit(page: { url: URL; text: string }, fields: Record<string, string>, until?: (url: URL) => boolean) {
    const unescape = (text: string) => text.replaceAll('&amp;', '&');
    const form = /<form[^]*?<\/form>/.exec(page.text)?.[0] ?? '';
    const hidden = [...form.matchAll(/type="hidden" name="(\w+)" value="([^"]*)"/g)].map(([, name, value]) => [
      name!,
      unescape(value!),
    ]);
    const action = new URL(unescape(/action="([^"]*)"/.exec(form)?.[1] ?? ''), page.url);
    return this.visit(
      action,
      { method: 'POST', body: new URLSearchParams({ ...Object.fromEntries(hidden), ...fields }) },
      until,
    );
  }
}
