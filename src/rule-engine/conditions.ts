import type { Calendar } from './calendar.js';
import type { Cases, Check, Origin, Probe, Source } from './program.js';
import type { Values } from './values.js';
import type { World } from './world.js';

export interface Verdict {
  /** Undefined where a value that it depends on is not known. */
  holds: boolean | undefined;
  /** The values that decided it. */
  shown: () => string;
}

export interface Conditions {
  judge(check: Check, origin?: Origin): Verdict;
  caseFor<T>(cases: Cases<T>, origin?: Origin): T | undefined;
  /** When the passing of time alone could next change the verdict. */
  nextEdge(check: Check, origin?: Origin): number;
}

export function createConditions(world: World, values: Values, calendar: Calendar): Conditions {
  const caseFor: Conditions['caseFor'] = (cases, origin) =>
    cases.find(([key]) => key === origin?.room || key === origin?.device)?.[1];

  // One true settles "any", and one false settles "all", whatever else is unknown.
  const combined = (verdicts: Verdict[], settling: boolean): Verdict => {
    const settled = verdicts.filter(({ holds }) => holds === settling);
    const isOpen = verdicts.some(({ holds }) => holds === undefined);
    const telling = (settled.length > 0 ? settled : verdicts).slice(0, 5);
    return {
      holds: settled.length > 0 ? settling : isOpen ? undefined : !settling,
      shown: () => telling.map(({ shown }) => shown()).join('; '),
    };
  };

  const probed = ({ source, test }: Probe): Verdict => {
    const sources = [source, ...Object.values(test).filter((side): side is Source => typeof side === 'object')];
    return {
      holds: values.meets(values.of(source), test),
      shown: () => sources.map((one) => `${one.name}: ${values.show({ ...one, offset: 0 })}`).join(', '),
    };
  };

  const changedAt = ({ inputs }: Source): number =>
    Math.max(...inputs.map(({ read }) => world.states.get(read)?.lc ?? 0));

  const judge: Conditions['judge'] = (check, origin) => {
    if (check.is === 'value') {
      const settled = (probe: Probe): Verdict => {
        const { holds, shown } = probed(probe);
        const since = changedAt(probe.source);
        if (!holds || since + check.unchangedMs! <= world.now()) return { holds, shown };
        return { holds: false, shown: () => `${shown()} (${new Date(since).toTimeString().slice(0, 5)})` };
      };
      return combined(check.probes.map(check.unchangedMs ? settled : probed), !check.all);
    }
    if (check.is === 'newer') return { holds: changedAt(check.source) > changedAt(check.than), shown: () => '' };
    if (check.is === 'time') {
      const now = world.now();
      return { holds: calendar.holds(check, now), shown: () => new Date(now).toTimeString().slice(0, 5) };
    }
    if (check.is === 'case') {
      const own = caseFor(check.cases, origin);
      return own ? judge(own, origin) : { holds: false, shown: () => '–' };
    }
    const { holds, shown } = combined(
      check.of.map((inner) => judge(inner, origin)),
      check.is !== 'all',
    );
    return { holds: check.is === 'none' && holds !== undefined ? !holds : holds, shown };
  };

  const nextEdge: Conditions['nextEdge'] = (check, origin) => {
    if (check.is === 'time') return calendar.nextEdge(check, world.now());
    if (check.is === 'value' && check.unchangedMs)
      return Math.min(
        ...check.probes.map(({ source }) => changedAt(source) + check.unchangedMs!).filter((at) => at > world.now()),
      );
    const inner = check.is === 'case' ? [caseFor(check.cases, origin) ?? []].flat() : 'of' in check ? check.of : [];
    return Math.min(...inner.map((one) => nextEdge(one, origin)));
  };

  return { judge, caseFor, nextEdge };
}
