export const consentPath = (uid: string): string => `/oauth/consent/${uid}`;

/** Where a person who cannot or will not sign in tells the client so. Undefined unless `next` is a consent page. */
export function cancelPathFor(next: string): string | undefined {
  const uid = /^\/oauth\/consent\/([\w-]+)(?:\?|$)/.exec(next)?.[1];
  return uid && `${consentPath(uid)}/cancel`;
}
