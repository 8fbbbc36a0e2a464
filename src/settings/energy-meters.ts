import { applyDecorators } from '@nestjs/common';
import { Transform } from 'class-transformer';
import { ValidateBy } from 'class-validator';
import { isRecord, textOf } from '../common/json.js';

export const MEASURED = [
  'gridImport',
  'feedIn',
  'production',
  'consumption',
  'batteryCharge',
  'batteryDischarge',
  'device',
  'nothing',
] as const;

/** The owner's word on what a state, or all states of a device, measure. */
export interface EnergyMeterRow {
  id: string;
  measures: (typeof MEASURED)[number];
}

function cleanRow(row: unknown): Partial<EnergyMeterRow> {
  const [id = '', typed] = ['id', 'measures'].map((key) => (isRecord(row) ? textOf(row[key]).trim() : ''));
  return {
    id: id.normalize().replace(/\.\*?$/, ''),
    measures: MEASURED.find((name) => name.toLowerCase() === (typed || 'device').toLowerCase()),
  };
}

export function EnergyMeters(): PropertyDecorator {
  const validate = (rows: unknown): boolean => Array.isArray(rows) && rows.every((row: EnergyMeterRow) => row.measures);
  return applyDecorators(
    Transform(({ value }) => (Array.isArray(value) ? value.map(cleanRow).filter(({ id }) => id) : value)),
    ValidateBy(
      { name: 'energyMeters', validator: { validate } },
      { message: `must be rows of an id and what it measures: ${MEASURED.join(', ')}` },
    ),
  );
}
