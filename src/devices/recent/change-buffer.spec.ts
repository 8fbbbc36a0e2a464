import { expect, it } from 'vitest';
import { ChangeBuffer } from './change-buffer.js';

const change = (id: string, ts: number) => ({ seq: ts, id, val: ts, ts, ack: true });

it('lets a chatty state push out only its own changes', () => {
  const buffer = new ChangeBuffer(3, 0, 10);
  buffer.add(change('door', 1));
  for (let ts = 2; ts < 100; ts++) buffer.add(change('meter', ts));
  expect([...buffer.all()].map(({ ts }) => ts)).toEqual([1, 97, 98, 99]);
  expect([buffer.reachesBack, buffer.lostUntil('meter'), buffer.lostUntil('door')]).toEqual([0, 96, 0]);
});

it('stays bounded, and says how far back it then reaches', () => {
  const buffer = new ChangeBuffer(3, 0, 10);
  for (let ts = 1; ts <= 25; ts++) buffer.add(change(`state${ts}`, ts));
  expect([[...buffer.all()].length, buffer.reachesBack, buffer.latest('state1')]).toEqual([10, 15, undefined]);
});
