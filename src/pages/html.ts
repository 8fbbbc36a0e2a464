const ESCAPES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;', "'": '&#39;' };

/** Markup that is safe to send. Only the `html` tag makes it. */
class Markup {
  constructor(readonly text: string) {}
}

export type Html = Markup;
type Content = Html | string | number | false | null | undefined | readonly Content[];

function render(content: Content): string {
  if (content instanceof Markup) return content.text;
  if (typeof content === 'string' || typeof content === 'number')
    return String(content).replace(/[&<>"']/g, (character) => ESCAPES[character]!);
  return content ? content.map(render).join('') : '';
}

/** Whatever is put into the template stays text, unless it came from this tag too. Quote every attribute. */
export function html(strings: TemplateStringsArray, ...contents: Content[]): Html {
  return new Markup(strings.reduce((text, string, index) => text + render(contents[index - 1]) + string));
}
