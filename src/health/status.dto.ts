import { ApiProperty } from '@nestjs/swagger';

export class ServerCard {
  @ApiProperty() name!: string;
  @ApiProperty() version!: string;
  @ApiProperty({ example: 'running' }) status!: string;
  @ApiProperty({ example: '/mcp' }) mcpEndpoint!: string;
}

export class ServerStatus {
  @ApiProperty({ example: 'ok' }) status!: string;
  @ApiProperty({ description: 'Seconds since this instance started' }) uptime!: number;
  @ApiProperty({ description: 'Milliseconds since 1970' }) timestamp!: number;
  @ApiProperty({ description: 'Open MCP sessions' }) sessions!: number;
}

export class AdapterInfo {
  @ApiProperty({ example: 'mcp' }) adapter!: string;
  @ApiProperty() version!: string;
  @ApiProperty() secure!: boolean;
  @ApiProperty() auth!: boolean;
}
