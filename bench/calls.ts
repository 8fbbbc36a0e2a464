import assert from 'node:assert/strict';
import type { Contender } from './contender.js';
import { DEVICES_PER_ROOM, meterId, METERS_PER_PANEL, PANELS } from './generated-home.js';

// Each call checks its answer, so that neither an empty nor a stale result can win.

type States = { states: { id: string; value: number }[] };

const REGISTERS = PANELS * METERS_PER_PANEL;
/** Steps through a list out of order. */
const pick = <T>(items: T[], repetition: number): T => items[(repetition * 37) % items.length]!;

function checkRegisters({ states }: States, count: number): void {
  assert.equal(states.length, count);
  for (const { id, value } of states) assert.equal(id, meterId(value));
}

export async function listRoom(server: Contender, repetition: number): Promise<void> {
  const room = pick(server.home.rooms, repetition);
  const { rooms } = await server.call<{ rooms: { roomName: string; devicesInRoom: unknown[] }[] }>('list_devices', {
    room,
  });
  // 1.1.7 counts devices differently, so any plausible number passes.
  assert(rooms.length === 1 && rooms[0]!.roomName === room && rooms[0]!.devicesInRoom.length >= DEVICES_PER_ROOM / 2);
}

export async function readStates(server: Contender, repetition: number, count: number): Promise<void> {
  const ids = Array.from({ length: count }, (_, index) => meterId((repetition * 101 + index * 7) % REGISTERS));
  checkRegisters(await server.call<States>('get_states', { ids }), count);
}

export async function readWildcard(server: Contender, repetition: number): Promise<void> {
  checkRegisters(
    await server.call<States>('get_states', { ids: [`modbus.0.panel${repetition % PANELS}.*`] }),
    METERS_PER_PANEL,
  );
}

export async function readLamps(server: Contender): Promise<void> {
  const { states } = await server.call<States>('get_states', { ids: ['hue.0.*.on'] });
  assert(states.length === server.home.rooms.length && states.every(({ value }) => typeof value === 'boolean'));
}

export async function writeState(server: Contender, repetition: number): Promise<void> {
  const index = repetition % REGISTERS;
  assert.equal((await server.call<{ value: number }>('set_state', { id: meterId(index), value: index })).value, index);
}

export async function checkWritten(server: Contender): Promise<void> {
  assert.equal((await server.iobroker.db.getState(meterId(0)))?.from, 'system.adapter.mcp.0');
}
