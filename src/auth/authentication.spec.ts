import { globSync } from 'node:fs';
import { Controller, type ExecutionContext, Get } from '@nestjs/common';
import { METHOD_METADATA, PATH_METADATA } from '@nestjs/common/constants.js';
import { Reflector } from '@nestjs/core';
import { expect, it } from 'vitest';
import { AuthGuard } from './auth.guard.js';
import { Authentication } from './authentication.js';

const reflector = new Reflector();

it('is declared by every route', async () => {
  const modules = await Promise.all(
    globSync('src/**/*.controller.ts').map((file) => import(`${process.cwd()}/${file}`)),
  );
  const controllers = modules
    .flatMap((module) => Object.values<any>(module))
    .filter((value) => typeof value === 'function' && Reflect.hasMetadata(PATH_METADATA, value));
  const routes = controllers.flatMap((controller) =>
    Object.getOwnPropertyNames(controller.prototype)
      .filter((name) => Reflect.hasMetadata(METHOD_METADATA, controller.prototype[name]))
      .map((name) => [
        `${controller.name}.${name}`,
        reflector.getAllAndOverride(Authentication, [controller.prototype[name], controller]),
      ]),
  );
  expect(routes).toContainEqual(['McpController.serve', 'client']);
  expect(routes.filter(([, requirement]) => !requirement)).toEqual([]);
});

it('refuses a route that declares none', async () => {
  @Controller()
  class Forgetful {
    @Get()
    open(this: void) {}
  }
  const context = {
    getHandler: () => Forgetful.prototype.open,
    getClass: () => Forgetful,
  } as unknown as ExecutionContext;
  expect(await AuthGuard.prototype.canActivate.call({ reflector }, context)).toBe(false);
});
