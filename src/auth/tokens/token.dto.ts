import { applyDecorators } from '@nestjs/common';
import { ApiProperty, ApiPropertyOptional } from '@nestjs/swagger';
import { Transform } from 'class-transformer';
import { ArrayNotEmpty, IsBoolean, IsIn, IsOptional, IsString, Length, MaxLength } from 'class-validator';
import { type Scope, SCOPES } from '../../access/caller.js';

function Name(): PropertyDecorator {
  return applyDecorators(
    Transform(({ value }) => (typeof value === 'string' ? value.trim() : value)),
    IsString(),
    Length(1, 100),
  );
}

function Scopes(): PropertyDecorator {
  return applyDecorators(
    ApiPropertyOptional({ enum: SCOPES, isArray: true, description: 'For a new token, read and control by default' }),
    Transform(({ value }) =>
      typeof value === 'string'
        ? value
            .toLowerCase()
            .split(/[\s,]+/)
            .filter(Boolean)
        : value,
    ),
    IsOptional(),
    ArrayNotEmpty(),
    IsIn(SCOPES, { each: true }),
  );
}

function Expiry(): PropertyDecorator {
  const description = 'A time such as 2027-06-30 or +90d; null for never';
  return applyDecorators(
    ApiPropertyOptional({ type: String, nullable: true, description }),
    IsOptional(),
    IsString(),
    MaxLength(100),
  );
}

export class NewToken {
  @ApiProperty({ description: 'The client that it is for' })
  @Name()
  name!: string;

  @ApiPropertyOptional({ description: 'The ioBroker user whose rights it carries. Default: yourself' })
  @IsOptional()
  @Name()
  user?: string;

  @Scopes()
  scopes?: Scope[];

  @Expiry()
  expiresAt?: string | null;
}

export class TokenChange {
  @ApiPropertyOptional()
  @IsOptional()
  @Name()
  name?: string;

  @ApiPropertyOptional()
  @IsOptional()
  @IsBoolean()
  enabled?: boolean;

  @Scopes()
  scopes?: Scope[];

  @Expiry()
  expiresAt?: string | null;
}

export class TokenInfo {
  @ApiProperty() id!: string;
  @ApiProperty() name!: string;
  @ApiProperty() user!: string;
  @ApiProperty({ enum: SCOPES, isArray: true }) scopes!: Scope[];
  @ApiProperty() enabled!: boolean;
  @ApiProperty() createdAt!: string;
  @ApiProperty({ type: String, nullable: true }) expiresAt!: string | null;
  @ApiProperty({ type: String, nullable: true, description: 'To the minute' }) lastUsedAt!: string | null;
  @ApiProperty({ type: String, nullable: true, description: 'Why it would be refused now' }) problem!: string | null;
}

export class IssuedToken extends TokenInfo {
  @ApiProperty({ description: 'Shown only this once' }) token!: string;
}
