import { Get, Res } from '@nestjs/common';
import type { Response } from 'express';
import type { JobRecord, JobStatus } from '../../journal/job-record.js';
import { type Html, html } from '../../pages/html.js';
import { badge, card, notice, table, type Tone } from '../../pages/kit/parts.js';
import { Settings } from '../../settings/settings.js';
import { type Backup, Backups } from '../../system/backups.js';
import { JobBook } from '../../upkeep/jobs/job-book.js';
import { type ConsoleView, ConsoleViews, reasonIn } from '../console-view.js';
import { pageOf } from '../home/paging.js';
import { ConsoleSection } from '../owner-only.js';
import { bareUser, clientInWords } from '../people.js';

const ROUTE = '/console/upkeep';
const PER_PAGE = 20;
const BACKUPS_SHOWN = 10;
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
      <div class="muted">${bareUser(user)} · ${clientInWords({ client }, say)}</div>`,
    badge(say(`job.status.${status}`), TONES[status]),
    html`${steps.map(({ text }) => html`<div>${say(text)}</div>`)}
    ${failure && html`<div class="muted">${say(`job.ended.${status === 'rolled_back' || status === 'unknown' ? status : 'failed'}`)}${reasonIn(say, failure.message)}</div>`}`,
  ];
}

function backupRow(view: ConsoleView, { name, at, bytes, storedIn = [] }: Backup): (Html | string)[] {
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
    const view = await this.views.of(response);
    const { say } = view;
    const { items, links } = pageOf(view, ROUTE, await this.book.all(), PER_PAGE);
    const jobs = table(
      [say('automations.time'), say('upkeep.job'), say('activity.outcome'), say('automations.steps')],
      items.map((job) => jobRow(view, job)),
      say('upkeep.noJobs'),
    );
    const backups = table(
      [say('automations.time'), say('common.name'), say('upkeep.storedIn')],
      (await this.backups.list()).slice(0, BACKUPS_SHOWN).map((backup) => backupRow(view, backup)),
      say('upkeep.noBackups'),
    );
    view.show(
      '/upkeep',
      html`${view.liveWarnings()}${!this.settings.allowUpkeep && notice(say('upkeep.off'), 'plain')}
        <div id="upkeep" data-live>
          ${card(say('upkeep.jobs'), html`${jobs}${links}`)} ${card(say('upkeep.backups'), backups)}
        </div>`,
    );
  }
}
