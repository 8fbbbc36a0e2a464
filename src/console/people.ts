import { type Say, wordingIfAny } from '../i18n/wording.js';

export const bareUser = (id: string): string => id.replace('system.user.', '');

/** Where nobody signs in, only the program and its address tell clients apart. */
export function clientInWords(
  { client, program, address }: { client: string; program?: string; address?: string },
  say: Say,
): string {
  return [say(wordingIfAny(`client.${client}`) ?? { en: client }), program, address].filter(Boolean).join(' · ');
}
