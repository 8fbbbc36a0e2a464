import { HttpException } from '@nestjs/common';

/** An HTTP refusal in OAuth's error form, with the headers that belong to it. */
export class Refusal extends HttpException {
  constructor(
    status: number,
    error: string,
    readonly description: string,
    readonly headers: Record<string, string> = {},
  ) {
    super({ error, error_description: description }, status);
  }
}
