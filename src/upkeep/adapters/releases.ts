import semver from 'semver';
import { isRecord, type JsonRecord, textOf, textsOf } from '../../common/json.js';
import { abbreviate, translate } from '../../common/text.js';

const NOTES_SHOWN = 25;
const TEXT_CHARACTERS = 1000;
const RULE = /^(!?)([\w-]*)\s*(?:([<>=!]=?)\s*(\S+))?$/;
const WITH_PRERELEASES = { includePrerelease: true };

/** What runs where, as far as an adapter can depend on it. */
export interface Surroundings {
  host: string;
  controller: string;
  node: string;
  platform: string;
  instances: { adapter: string; host: string; version: string }[];
}

export interface Step {
  from?: string;
  to: string;
}

export interface RepositoryWarning {
  title: unknown;
  text: unknown;
  level: string;
}

/** "v1.2.3" and "1.2.3" alike. Undefined for a range, a tag or anything else. */
export function exactVersion(typed: string): string | undefined {
  return semver.valid(typed.trim().replace(/^v/i, '')) ?? undefined;
}

export const isOlder = (one: string, other: string): boolean =>
  Boolean(semver.valid(one) && semver.valid(other)) && semver.lt(one, other);

export const isMajorStep = ({ from = '', to }: Step): boolean =>
  semver.valid(from) !== null && semver.major(from) !== semver.major(to);

/** The one on offer, then the earlier ones that it has notes for and has not blocked. */
export function versionsOf(offer: JsonRecord): string[] {
  const newest = textOf(offer.version);
  const earlier = Object.keys(isRecord(offer.news) ? offer.news : {}).filter((version) => isOlder(version, newest));
  return semver
    .rsort([newest, ...earlier].filter((version) => semver.valid(version) === version))
    .filter((version) => !textsOf(offer.blockedVersions).some((range) => semver.satisfies(version, range)));
}

/** Those that the step brings, or takes away, newest first. */
export function notesBetween(offer: JsonRecord, { from, to }: Step, language: string): JsonRecord[] {
  if (!from) return [];
  const [low, high] = isOlder(from, to) ? [from, to] : [to, from];
  const news = isRecord(offer.news) ? offer.news : {};
  return semver
    .rsort(Object.keys(news).filter((version) => isOlder(low, version) && !isOlder(high, version)))
    .slice(0, NOTES_SHOWN)
    .map((version) => ({ version, text: abbreviate(translate(news[version], language), TEXT_CHARACTERS) }));
}

/** A rule that is not understood counts as met, so that its warning is seen. */
function isMet(rule: string, { from, to }: Step, { instances }: Surroundings): boolean {
  const [, negated, subject, operator, bound = ''] = RULE.exec(rule.trim()) ?? [];
  if (subject === undefined) return true;
  if (['', 'installed', 'not-installed'].includes(subject)) return Boolean(from) === (subject === 'installed');
  const ofOthers = instances.filter(({ adapter }) => adapter === subject).map(({ version }) => version);
  const versions = subject === 'oldVersion' ? textsOf([from]) : subject === 'newVersion' ? [to] : ofOthers;
  const holds = (version: string): boolean =>
    !operator ||
    semver.satisfies(version, `${operator.replace(/^[=!]=?$/, '')}${bound}`, WITH_PRERELEASES) !==
      operator.startsWith('!');
  return versions.some(holds) !== Boolean(negated);
}

/** The host never looks at these. Only ioBroker admin shows them. */
export function warningsFor(offer: JsonRecord, step: Step, around: Surroundings): RepositoryWarning[] {
  return [offer.messages]
    .flat()
    .filter(isRecord)
    .filter(({ condition }) => {
      const { rules, operand } = isRecord(condition) ? condition : ({} as JsonRecord);
      const results = textsOf([rules].flat()).map((rule) => isMet(rule, step, around));
      return operand === 'or' && results.length > 0 ? results.includes(true) : !results.includes(false);
    })
    .map(({ title, text, level }) => ({ title, text, level: textOf(level) || 'info' }));
}

/** A list of names, or of `{name: range}`, or one such object. */
export function dependenciesIn(declared: unknown): [adapter: string, range: string][] {
  return [declared].flat().flatMap((item): [string, string][] => {
    if (typeof item === 'string') return [[item, '*']];
    return Object.entries(isRecord(item) ? item : {}).map(([name, range]) => [name, textOf(range) || '*']);
  });
}

/** `declared` is a repository's entry or a package's `common`. */
export function unmetDependencies(declared: JsonRecord, around: Surroundings): string[] {
  const unmet = (name: string, range: string, versions: string[], where: string = ''): string[] => {
    const wanted = `${name}${range === '*' ? '' : ` ${range}`}`;
    const misfit = versions.find((version) => !semver.satisfies(version, range, WITH_PRERELEASES));
    if (versions.length === 0) return [`${wanted} is needed, and has no instance${where}`];
    return misfit === undefined ? [] : [`${wanted} is needed, and ${misfit} is installed`];
  };
  const ofAdapters = (key: string, isLocal: boolean): string[] =>
    dependenciesIn(declared[key]).flatMap(([name, range]) => {
      if (name === 'js-controller') return unmet(name, range, [around.controller]);
      const found = around.instances.filter(
        ({ adapter, host }) => adapter === name && (!isLocal || host === around.host),
      );
      const versions = found.map(({ version }) => version);
      return unmet(name, range, versions, isLocal ? ` on ${around.host}` : '');
    });
  const systems = textsOf([declared.os].flat());
  return [
    ...ofAdapters('dependencies', true),
    ...ofAdapters('globalDependencies', false),
    ...(textOf(declared.node) && around.node ? unmet('Node.js', textOf(declared.node), [around.node]) : []),
    ...(systems.length > 0 && !systems.includes(around.platform) ? [`It runs only on ${systems.join(', ')}`] : []),
  ];
}
