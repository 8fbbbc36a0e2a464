import { Module } from '@nestjs/common';
import { SearchModule } from '../search/search.module.js';
import { StatesModule } from '../states/states.module.js';
import { CreateScenePrompt } from './create-scene.prompt.js';
import { EnergyReportPrompt } from './energy-report.prompt.js';
import { StatusReportPrompt } from './status-report.prompt.js';
import { TroubleshootAdapterPrompt } from './troubleshoot-adapter.prompt.js';

@Module({
  imports: [StatesModule, SearchModule],
  providers: [StatusReportPrompt, CreateScenePrompt, TroubleshootAdapterPrompt, EnergyReportPrompt],
})
export class PromptsModule {}
