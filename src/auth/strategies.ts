import { Injectable } from '@nestjs/common';
import { PassportStrategy } from '@nestjs/passport';
import type { Request } from 'express';
import passport, { type PassportStatic } from 'passport';
import { BasicStrategy as HttpBasic } from 'passport-http';
import { Strategy as HttpBearer } from 'passport-http-bearer';
import { SCOPES } from '../access/caller.js';
import type { Identity } from './identity.js';
import { Passwords } from './passwords/passwords.js';
import { TokenVerifiers } from './token-verifiers.js';
import { passwordCredential, Users } from './users.js';

/** The global passport may be web's, or be shared with another instance, so strategies never register there. */
export function privatePassport(): PassportStatic {
  return new passport.Passport() as PassportStatic;
}

/** In place of an identity, a strategy gives the reason that the client is told. */
export type Verdict = Identity | string;

@Injectable()
export class BearerStrategy extends PassportStrategy(HttpBearer) {
  constructor(private readonly verifiers: TokenVerifiers) {
    super();
  }

  validate(token: string): Promise<Verdict> {
    return this.verifiers.verify(token);
  }

  getPassportInstance(): PassportStatic {
    return privatePassport();
  }
}

@Injectable()
export class BasicStrategy extends PassportStrategy(HttpBasic) {
  constructor(
    private readonly passwords: Passwords,
    private readonly users: Users,
  ) {
    super({ passReqToCallback: true });
  }

  async validate(request: Request, name: string, _password: string): Promise<Verdict> {
    // The strategy cuts a password at its first colon.
    const password = Buffer.from(request.headers.authorization?.split(' ')[1] ?? '', 'base64')
      .toString()
      .slice(name.length + 1);
    const binding = await this.passwords.check(name, password, request.ip ?? '');
    if (!binding) return 'The user name or password is wrong.';
    return {
      caller: { user: binding.user, scopes: SCOPES, client: 'HTTP Basic', credential: passwordCredential(binding) },
      isStillValid: () => this.users.holds(binding),
    };
  }

  getPassportInstance(): PassportStatic {
    return privatePassport();
  }
}
