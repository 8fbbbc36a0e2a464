import { applyDecorators, Controller, UsePipes, ValidationPipe } from '@nestjs/common';
import { ApiBasicAuth, ApiBearerAuth, ApiForbiddenResponse, ApiTags, ApiUnauthorizedResponse } from '@nestjs/swagger';
import { Authentication } from './authentication.js';

/** A controller below `/api` that only administrators may use. */
export function AdminApi(name: string): ClassDecorator {
  return applyDecorators(
    Controller(`api/${name}`),
    Authentication('administrator'),
    UsePipes(new ValidationPipe({ transform: true, whitelist: true, forbidNonWhitelisted: true })),
    ApiTags(name),
    ApiBasicAuth(),
    ApiBearerAuth(),
    ApiUnauthorizedResponse({ description: 'No or wrong credentials' }),
    ApiForbiddenResponse({ description: 'Not an administrator' }),
  );
}
