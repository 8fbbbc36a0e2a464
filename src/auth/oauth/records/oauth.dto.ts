import { ApiProperty, ApiPropertyOptional } from '@nestjs/swagger';
import { Transform } from 'class-transformer';
import { IsArray, IsBoolean, IsOptional, IsString, Length } from 'class-validator';
import { type Scope, SCOPES } from '../../../access/caller.js';

const SOURCES = ['administrator', 'self-registered', '1.1.7'] as const;
export type ClientSource = (typeof SOURCES)[number];

export class NewClient {
  @ApiProperty({ description: 'Shown on the consent page', example: 'Claude' })
  @Transform(({ value }) => (typeof value === 'string' ? value.trim() : value))
  @IsString()
  @Length(1, 100)
  name!: string;

  @ApiProperty({
    type: [String],
    description: 'Where a sign-in may return to',
    example: ['https://claude.ai/api/mcp/auth_callback'],
  })
  @Transform(({ value }) => (typeof value === 'string' ? value.split(/\s+/).filter(Boolean) : value))
  @IsArray()
  @IsString({ each: true })
  redirectUris!: string[];

  @ApiPropertyOptional({ default: true, description: 'Whether the client gets a secret' })
  @IsOptional()
  @IsBoolean()
  confidential?: boolean;
}

export class ClientInfo {
  @ApiProperty({ description: 'The client_id' }) id!: string;
  @ApiProperty() name!: string;
  @ApiProperty({ type: [String] }) redirectUris!: string[];
  @ApiProperty() confidential!: boolean;
  @ApiProperty({ enum: SOURCES }) source!: ClientSource;
  @ApiProperty() createdAt!: string;
}

export class IssuedClient extends ClientInfo {
  @ApiPropertyOptional({ description: 'The client_secret, shown only this once' }) secret?: string;
}

export class GrantInfo {
  @ApiProperty() id!: string;
  @ApiProperty() clientId!: string;
  @ApiProperty() clientName!: string;
  @ApiProperty() user!: string;
  @ApiProperty({ enum: SCOPES, isArray: true }) scopes!: Scope[];
  @ApiProperty() createdAt!: string;
  @ApiProperty({ description: 'Each refresh moves it' }) expiresAt!: string;
  @ApiProperty({ type: String, nullable: true, description: 'To the minute' }) lastUsedAt!: string | null;
  @ApiProperty({ type: String, nullable: true, description: 'Why it would be refused now' }) problem!: string | null;
}
