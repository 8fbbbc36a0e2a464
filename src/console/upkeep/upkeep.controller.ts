import { Get, Res } from '@nestjs/common';
import type { Response } from 'express';
import type { JobRecord, JobStatus } from '../../journal/job-record.js';
import { type Html, html } from '../../pages/html.js';
import { Settings } from '../../settings/settings.js';
import { type Backup, Backups } from '../../system/backups.js';
import { JobBook } from '../../upkeep/jobs/job-book.js';
import { badge, bareUser, card, type ConsoleView, ConsoleViews, notice, table, type Tone } from '../console-view.js';
import { pageOf } from '../home/paging.js';
import { ConsoleSection } from '../owner-only.js';

const ROUTE = '/console/upkeep';
const PER_PAGE = 20;
const BACKUPS_SHOWN = 10;
const REFRESH_SECONDS = '3';
const TONES: Record<JobStatus, Tone> = {
  running: 'plain',
  done: 'good',
  failed: 'bad',
  rolled_back: 'warn',
  unknown: 'warn',
};

function jobRow(
  view: ConsoleView,
  { startedAt, title, user, client, status, steps, failure }: JobRecord,
): (Html | string)[] {
  const { say } = view;
  return [
    view.time(startedAt),
    html`<strong>${say(title)}</strong>
      <div class="muted">${bareUser(user)} · ${client}</div>`,
    badge(say(`job.status.${status}`), TONES[status]),
    html`${steps.map(({ text }) => html`<div>${say(text)}</div>`)}
    ${failure && html`<div class="muted" lang="en">${failure.message}</div>`}`,
  ];
}

function backupRow(view: ConsoleView, { name, at, bytes, storedIn = [] }: Backup): string[] {
  const here = bytes === undefined ? [] : [view.say('upkeep.onThisHost', { megabytes: Math.ceil(bytes / 1024 ** 2) })];
  return [view.time(at), name, [...here, ...storedIn].join(', ')];
}

@ConsoleSection('/upkeep')
export class UpkeepController {
  constructor(
    private readonly views: ConsoleViews,
    private readonly book: JobBook,
    private readonly backups: Backups,
    private readonly settings: Settings,
  ) {}

  @Get()
  async show(@Res() response: Response): Promise<void> {
    const view = this.views.of(response);
    const { say } = view;
    const { items, links } = pageOf(view, ROUTE, await this.book.all(), PER_PAGE);
    if (items.some(({ status }) => status === 'running')) response.set('Refresh', REFRESH_SECONDS);
    const jobs = table(
      [say('automations.time'), say('upkeep.job'), say('activity.outcome'), say('automations.steps')],
      items.map((job) => jobRow(view, job)),
      say('upkeep.noJobs'),
    );
    const backups = table(
      [say('automations.time'), 'Name', say('upkeep.storedIn')],
      (await this.backups.list()).slice(0, BACKUPS_SHOWN).map((backup) => backupRow(view, backup)),
      say('upkeep.noBackups'),
    );
    view.show(
      '/upkeep',
      html`${!this.settings.allowUpkeep && notice(say('upkeep.off'), 'plain')}
      ${card(say('upkeep.jobs'), html`${jobs}${links}`)} ${card(say('upkeep.backups'), backups)}`,
    );
  }
}
