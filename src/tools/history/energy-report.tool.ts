import type { Caller } from '../../access/caller.js';
import { type EnergyReport, EnergyReports } from '../../energy/energy-reports.js';
import { Text } from '../../mcp/tools/fields.js';
import { Tool, type ToolHandler } from '../../mcp/tools/tool.js';

class EnergyReportInput {
  @Text('As in history_query: yesterday, last month')
  from!: string;

  @Text('A date includes that day', { optional: true })
  to?: string;

  @Text('previous or year', { optional: true })
  compare?: string;

  @Text('Only its devices', { optional: true })
  room?: string;
}

@Tool({
  name: 'energy_report',
  title: 'Energy report',
  description: 'Electricity used, produced and fed in, by device, with standby and cost. Finds the meters itself.',
  input: EnergyReportInput,
  toolset: 'history',
  effect: 'read',
  app: 'ui://iobroker/chart.html',
})
export class EnergyReportTool implements ToolHandler<EnergyReportInput> {
  constructor(private readonly reports: EnergyReports) {}

  run(caller: Caller, input: EnergyReportInput, signal: AbortSignal): Promise<EnergyReport> {
    return this.reports.of(caller, input, signal);
  }
}
