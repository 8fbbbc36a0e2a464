import { isRecord, type JsonRecord } from '../../common/json.js';
import type { SsoMapping } from '../../settings/settings.js';

/** A claim by its name, which may be a URL, or by a path such as `realm_access.roles`. */
function valuesOf(claims: JsonRecord, name: string): string[] {
  const nested = (): unknown =>
    name.split('.').reduce<unknown>((value, key) => (isRecord(value) ? value[key] : undefined), claims);
  return [claims[name] ?? nested()]
    .flat()
    .filter((value) => ['string', 'number', 'boolean'].includes(typeof value))
    .map(String);
}

/** The ioBroker user of the first row that fits. */
export function mappedUser(claims: JsonRecord, mappings: SsoMapping[]): string | undefined {
  return mappings.find(({ claim, value }) => {
    if (claim !== 'email') return valuesOf(claims, claim).includes(value);
    // Where people may type any address into their profile, an unverified one proves nothing.
    return (
      String(claims.email_verified) !== 'false' &&
      valuesOf(claims, claim).some((email) => email.toLowerCase() === value.toLowerCase())
    );
  })?.user;
}
