import { createCipheriv, createDecipheriv, hkdfSync, randomBytes } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { Failure } from '../common/failure.js';
import { textOf } from '../common/json.js';
import { ObjectsDb } from '../iobroker/objects-db.js';

const CIPHER = 'aes-256-gcm';
const IV_BYTES = 12;
const TAG_BYTES = 16;

/** Undo must restore real secrets, so what it needs is stored encrypted, under a key from ioBroker's system secret. */
@Injectable()
export class Sealer {
  private key?: Buffer;

  constructor(private readonly objects: ObjectsDb) {}

  async seal(value: unknown): Promise<string> {
    const iv = randomBytes(IV_BYTES);
    const cipher = createCipheriv(CIPHER, await this.loadKey(), iv);
    const sealed = Buffer.concat([cipher.update(JSON.stringify(value)), cipher.final()]);
    return Buffer.concat([iv, cipher.getAuthTag(), sealed]).toString('base64');
  }

  async open<T>(text: string): Promise<T> {
    const bytes = Buffer.from(text, 'base64');
    const decipher = createDecipheriv(CIPHER, await this.loadKey(), bytes.subarray(0, IV_BYTES));
    try {
      decipher.setAuthTag(bytes.subarray(IV_BYTES, IV_BYTES + TAG_BYTES));
      return JSON.parse(
        Buffer.concat([decipher.update(bytes.subarray(IV_BYTES + TAG_BYTES)), decipher.final()]).toString(),
      ) as T;
    } catch {
      throw new Failure(
        'irreversible',
        "It was recorded under another installation's secret.",
        'Make the change by hand.',
      );
    }
  }

  private async loadKey(): Promise<Buffer> {
    if (this.key) return this.key;
    const secret = textOf((await this.objects.get('system.config'))?.native?.secret);
    return (this.key = Buffer.from(hkdfSync('sha256', secret, '', 'iobroker.mcp journal', 32)));
  }
}
