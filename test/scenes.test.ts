import { expect, it } from 'vitest';
import { useHome } from './support/home.js';

const TV_NIGHT = 'scene.0.Fernsehabend';
const [LAMP, BLIND] = ['hue.0.Stehlampe', 'hm-rpc.0.OEQ0200001.1.LEVEL'];

const home = useHome({ adapters: ['scenes'] });
const save = (args: object) => home.ai.data('create_scene', args);
const membersOf = async (id: string) =>
  Object.fromEntries((await home.db.getObject(id))!.native.members.map((one: any) => [one.id, one.setIfTrue]));

it('changes one member under the name in another language, and keeps the rest and the name', async () => {
  const before = await membersOf(TV_NIGHT);
  const members = [{ target: 'Stehlampe', set: { brightness: 45 } }];
  expect(await save({ name: 'tv night', update: true, members })).toMatchObject({ id: TV_NIGHT, replaced: true });
  expect(await membersOf(TV_NIGHT)).toEqual({ ...before, [`${LAMP}.level`]: 45 });
  expect((await home.db.getObject(TV_NIGHT))!.common.name).toEqual({ de: 'Fernsehabend', en: 'TV night' });
});

it('drops the brightness of a lamp that is now to be off', async () => {
  await save({ name: 'Fernsehabend', update: true, members: [{ target: 'Stehlampe', set: { power: false } }] });
  const members = await membersOf(TV_NIGHT);
  expect([members[`${LAMP}.on`], members[`${LAMP}.level`]]).toEqual([false, undefined]);
});

it('removes one member, and refuses one that is not there or the last', async () => {
  await save({ name: 'Fernsehabend', remove: ['Stehlampe', 'hm-rpc.0.000A1B00000001.2.LEVEL'] });
  expect(await membersOf(TV_NIGHT)).toEqual({ [BLIND]: 0 });
  for (const remove of [['Flurlicht'], [BLIND]]) await home.ai.failure('create_scene', { name: 'TV night', remove });
  expect(await membersOf(TV_NIGHT)).toEqual({ [BLIND]: 0 });
});

it('replaces a scene under its other name, and makes no second one', async () => {
  await save({ name: 'TV night', members: [{ id: BLIND, value: 10 }] });
  expect((await home.ai.data('list_scenes')).scenes.map(({ id }: any) => id)).toEqual([TV_NIGHT]);
});

it('selects as control_device does, to set and to capture', async () => {
  const selection = { type: 'blind', except: ['Kinderzimmer'] };
  const writes = await home.writesDuring(() => home.ai.data('control_device', { ...selection, set: { position: 40 } }));
  expect(Object.keys(writes).length).toBeGreaterThan(1);
  const set = await save({ name: 'Gesetzt', members: [{ ...selection, set: { position: 40 } }] });
  expect(await membersOf(set.id)).toEqual(writes);
  const captured = await save({ name: 'Erfasst', ...selection });
  expect(await membersOf(captured.id)).toMatchObject(writes);
});

it('lets a device that is named by itself differ from its group', async () => {
  const members = [
    { type: 'light', set: { power: false } },
    { target: 'Küchenlicht', set: { power: true } },
  ];
  const stored = await membersOf((await save({ name: 'Fast alles aus', members })).id);
  expect(stored).toMatchObject({ 'shelly.0.SHSW-1#058A41#1.Relay0.Switch': true, [`${LAMP}.on`]: false });
});
