import { createParamDecorator, type ExecutionContext } from '@nestjs/common';
import { Reflector } from '@nestjs/core';
import type { Request } from 'express';
import type { Caller } from '../access/caller.js';

/**
 * What a route needs. One that declares nothing is refused.
 * - `none`: open to whoever can reach the server
 * - `client`: credentials in the Authorization header while `auth` is on
 * - `administrator`: an administrator's credentials in that header, whether or not `auth` is on
 * - `login`: a person signed in through the browser, whether or not `auth` is on
 */
export type Requirement = 'none' | 'client' | 'administrator' | 'login';

export const Authentication = Reflector.createDecorator<Requirement>();

export const callers = new WeakMap<Request, Caller>();

export const CurrentCaller = createParamDecorator((_data: unknown, context: ExecutionContext) =>
  callers.get(context.switchToHttp().getRequest<Request>()),
);
