export type Period = 'now' | 'day' | 'hour';

/** Where an adapter keeps each period, below its instance. `place` tells locations apart, and `n` counts the days. */
export interface Layout extends Partial<Record<Period, RegExp>> {
  /** The number of today, where it is not 0. */
  firstDay?: number;
}

const folder = (path: string): RegExp => new RegExp(`^${path}\\.(?<key>.+)$`);
const N = String.raw`(?<n>\d+)`;
const PLACE = '(?<place>[^.]+)';

/** The roles of these adapters cannot be trusted: some give every day the role of today, or hours those of days. */
export const LAYOUTS: Record<string, Layout> = {
  accuweather: { now: folder('Current'), day: folder(`Daily.Day${N}`), hour: folder(`Hourly.h${N}`), firstDay: 1 },
  brightsky: { now: folder('current'), day: folder(`daily.${N}`), hour: folder(`hourly.${N}`) },
  daswetter: {
    now: folder(`${PLACE}.ForecastHourly.Current`),
    day: folder(`${PLACE}.ForecastDaily.Day_${N}`),
    hour: folder(`${PLACE}.ForecastHourly.Hour_${N}`),
    firstDay: 1,
  },
  'open-meteo-weather': {
    now: folder(`${PLACE}.weather.current`),
    day: folder(`${PLACE}.weather.forecast.day${N}`),
    hour: folder(`${PLACE}.weather.forecast.hourly.next_hours.hour${N}`),
  },
  openweathermap: {
    now: folder('forecast.current'),
    day: folder(`forecast.day${N}`),
    hour: folder(`forecast.period${N}`),
  },
  'pirate-weather': {
    now: folder('weather.currently'),
    day: folder(`weather.daily.${N}`),
    hour: folder(`weather.hourly.${N}`),
  },
  weatherunderground: {
    now: folder('forecast.current'),
    day: folder(`forecast.${N}d`),
    hour: folder(`forecastHourly.${N}h`),
  },
  yr: { hour: folder(`forecastHourly.${N}h`) },
};

/** The keys under which the adapters keep each field, best first. */
const KEYS = {
  time: 'date_full Date DateTime timestamp date time',
  end: 'end',
  summary:
    'state Day.IconPhrase IconPhrase WeatherText symbol_description weather_text summary conditionUI weather 1h_summary_text 6h_summary_text',
  temperature: 'temperature Temperature temp temperature_2m air_temperature',
  min: 'temperatureMin Temperature.Minimum Temperature_Min tempMin temperature_2m_min temperature_min',
  max: 'temperatureMax Temperature.Maximum Temperature_Max tempMax temperature_2m_max temperature_max',
  humidity: 'humidity RelativeHumidity relativeHumidity relative_humidity relative_humidity_2m',
  rainChance:
    'Day.PrecipitationProbability PrecipitationProbability Rain_Probability rain_probability precipitationChance precipitation_probability_max precipitation_probability precipProbability',
  nightRainChance: 'Night.PrecipitationProbability',
  rain: 'precipitation_sum precipitationAllDay precipitation Day.TotalLiquidVolume Rain rain precipAccumulation 1h_precipitation_amount 6h_precipitation_amount',
  nightRain: 'Night.TotalLiquidVolume',
  wind: 'windSpeedMax wind_speed_10m_max wind_speed_max windSpeed Day.WindSpeed WindSpeed Wind_Speed wind_speed wind wind_speed_10m wind_speed_60',
};

export type Field = keyof typeof KEYS;

/** By key: the field, and its place among the keys for that field. */
export const FIELDS = new Map(
  Object.entries(KEYS).flatMap(([field, keys]) =>
    keys.split(' ').map((key, rank): [string, [Field, number]] => [key, [field as Field, rank]]),
  ),
);

const ROLES: [RegExp, Field][] = [
  [/^value\.temperature\.min$/, 'min'],
  [/^value\.temperature\.max$/, 'max'],
  [/^weather\.(?:state|title)$/, 'summary'],
  [/^value\.precipitation\.chance$/, 'rainChance'],
  [/^(?:value|weather)\.precipitation(?:\.day|\.today)?$/, 'rain'],
  [/^value\.speed\.(?:max\.)?wind$/, 'wind'],
  [/^date$/, 'time'],
];

/** For any other adapter, and for aliases: the field and the day, by ioBroker's roles. */
export function forecastIn(role: string, unit?: string): [Field, day: number] | undefined {
  const [, kind = '', day] = /^(.+)\.forecast\.(\d+)$/.exec(role) ?? [];
  const field = ROLES.find(([spelling]) => spelling.test(kind))?.[1];
  return field && [field === 'rain' && unit === '%' ? 'rainChance' : field, Number(day)];
}
