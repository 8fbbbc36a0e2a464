import { HttpException } from '@nestjs/common';
import type { Html } from '../pages/html.js';

/** An HTTP refusal in OAuth's error form, with the headers that belong to it. */
export class Refusal extends HttpException {
  constructor(
    status: number,
    error: string,
    readonly description: string,
    readonly headers: Record<string, string> = {},
    /** What a person can do about it, where it is shown as a page. */
    readonly wayOut?: Html,
  ) {
    super({ error, error_description: description }, status);
  }
}
