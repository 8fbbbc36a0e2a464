import type { Caller } from '../../access/caller.js';
import type { HomeView } from '../../devices/home-view.js';
import type { Device } from '../../devices/model/device.js';
import { type Html, html } from '../../pages/html.js';
import type { ConsoleView } from '../console-view.js';

export const HOME = '/console/home';
export const NAMES = `${HOME}/names`;
export const STATES = `${HOME}/states`;

export const deviceRoute = (id: string): string => `${HOME}/devices/${encodeURIComponent(id)}`;
export const questionRoute = (id: string): string => `${HOME}/questions/${encodeURIComponent(id)}`;

export const asOwner = (caller: Caller): Caller => ({ ...caller, client: 'console', isOwner: true });

export function withQuery(route: string, query: Record<string, string>): string {
  const given = new URLSearchParams(Object.entries(query).filter(([, value]) => value !== '')).toString();
  return given ? `${route}${route.includes('?') ? '&' : '?'}${given}` : route;
}

export function deviceLink(view: ConsoleView, home: HomeView, device: Device): Html {
  return html`<a href="${view.path(deviceRoute(device.id))}" title="${device.id}"
    ><strong>${home.nameOf(device)}</strong></a
  >`;
}

/** One of Home's pages, below the links to the others. */
export function showInHome(view: ConsoleView, current: string | undefined, body: Html, status?: number): void {
  const { say } = view;
  const pages: [route: string, label: string][] = [
    [HOME, say('home.devices')],
    [NAMES, say('home.rename')],
    [STATES, say('home.statesWithoutDevice')],
  ];
  const links = pages.map(
    ([route, label]) =>
      html`<a class="button small" href="${view.path(route)}" aria-current="${String(route === current)}">${label}</a>`,
  );
  view.show(
    '/home',
    html`<p class="actions tabs">${links}</p>
      ${body}`,
    status,
  );
}
