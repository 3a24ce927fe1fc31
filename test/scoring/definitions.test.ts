import { describe, expect, it } from 'vitest';
import { MAX_NAMED_CHARACTERS } from '../../scoring/engine/fix-subjects.js';
import { judge } from '../../scoring/index.js';
import { execTool, healthyObservation } from '../support/observations.js';
import { dimensionOf } from './report-parts.js';
import {
  described,
  FILLER,
  GETTERS,
  getter,
  KEYWORDS,
  SPOILINGS,
  schemaWords,
  UNSPOILT,
} from './spoilings.js';

const reportOf = (tools) => judge(healthyObservation({ tools }));
const toolsScore = (tools) => reportOf(tools).categories.find(({ id }) => id === 'tools').score;
const withoutOutput = (tools) => tools.map((tool) => ({ ...tool, outputSchema: undefined }));

describe('spoilings', () => {
  it('start from servers that are strong, with or without output schemas', () => {
    for (const options of [...UNSPOILT, { tools: withoutOutput(GETTERS) }])
      expect(judge(healthyObservation(options))).toMatchObject({ band: 'strong', caps: [] });
  });

  it.each(Object.keys(SPOILINGS))('%s is not strong', (name) => {
    const [cap, options] = SPOILINGS[name];
    const { score, caps } = judge(healthyObservation(options));
    expect(score).toBeLessThan(80);
    if (cap) expect(caps.map(({ id }) => id)).toContain(cap);
  });

  it.each([
    getter('disconnect', 'Close a connection and revoke its connectionId.', 'connectionId', 'From connect.'),
    execTool('run_python', {
      description: 'Runs Python code in a sandbox.',
      annotations: { readOnlyHint: true },
    }),
    getter('list_deleted_parks', 'Lists the parks that were deleted.', 'region', 'Its name on maps.'),
  ])('a read-only hint on $name is open to argument, and meets no cap', (tool) => {
    expect(reportOf([...GETTERS, tool]).caps).toEqual([]);
  });
});

/** Every first part of the getters, at three levels of detail. */
const LISTS = [
  GETTERS,
  described(({ description }) => `${description.split(' ').slice(0, 4).join(' ')}.`),
  described(({ name }) => `${name.replace('_', 's a ')}.`),
].flatMap((tools) => [1, 2, 6].map((count) => withoutOutput(tools.slice(0, count))));

describe('a score is never raised by', () => {
  const paddings = {
    'repeating the text': ({ description }) => `${description} `.repeat(5),
    'repeating a word': ({ description }) => description.replace(/(\w+)\.$/, '$1 $1 $1 $1.'),
    'white space': ({ description }) => description.replaceAll(' ', '     '),
    keywords: ({ description }) => `${description} ${KEYWORDS}`,
    "the schema's words": (tool) => `${tool.description} ${schemaWords(tool)}`,
    'filler after': ({ description }) => `${description} ${FILLER.join(' ')}`,
    'filler before': ({ description }, at) => `${FILLER[at]} ${description}`,
  };
  it.each(Object.keys(paddings))('%s', (name) => {
    for (const tools of LISTS)
      expect(toolsScore(described(paddings[name], tools))).toBeLessThanOrEqual(toolsScore(tools));
  });

  it('padding the parameters', () => {
    const about = (text) => [getter('get_park', GETTERS[0].description, 'park', text)];
    for (const padding of [...FILLER, 'The park. The park.'])
      expect(toolsScore(about(`The park. ${padding}`)), padding).toBeLessThanOrEqual(
        toolsScore(about('The park.')),
      );
  });

  it('having one tool: a list scores no less than its worst tool would alone', () => {
    for (const tools of LISTS)
      expect(toolsScore(tools)).toBeGreaterThanOrEqual(Math.min(...tools.map((tool) => toolsScore([tool]))));
  });
});

describe('a language other than English', () => {
  const inLanguage = ([description, about]) =>
    withoutOutput([getter('get_forecast', description, 'city', about)]);
  const english = reportOf(
    inLanguage([
      'Gets the weather forecast of a city for the coming week. Returns the temperature, wind and rain of each day. Use it only for future dates.',
      'The full name of the city, such as Paris.',
    ]),
  );
  it.each([
    [
      '获取某个城市未来一周的天气预报。返回每天的气温、风力和降雨。仅用于未来的日期。',
      '城市的全名，例如巴黎。',
    ],
    [
      '都市の今後一週間の天気予報を取得します。毎日の気温、風、雨を返します。未来の日付にのみ使用してください。',
      '都市の正式名称。例：パリ',
    ],
    [
      '도시의 다음 주 일기 예보를 가져옵니다. 매일의 기온, 바람, 비를 반환합니다. 미래 날짜에만 사용하세요.',
      '도시의 전체 이름, 예: 파리',
    ],
    [
      'Получает прогноз погоды в городе на неделю. Выдаёт температуру, ветер и осадки по дням. Только для будущих дат.',
      'Полное название города, например Париж.',
    ],
    [
      'Obtiene el pronóstico de una ciudad para la próxima semana. Da la temperatura, el viento y la lluvia de cada día. Úsalo solo para fechas futuras.',
      'El nombre completo de la ciudad, por ejemplo París.',
    ],
    [
      'Haalt de weersverwachting van een stad voor de komende week op. Geeft temperatuur, wind en regen per dag. Alleen voor toekomstige datums.',
      'De volledige naam van de stad, zoals Parijs.',
    ],
    [
      'ดึงพยากรณ์อากาศของเมืองในสัปดาห์หน้า แสดงอุณหภูมิ ลม และฝนของแต่ละวัน ใช้กับวันในอนาคตเท่านั้น',
      'ชื่อเต็มของเมือง เช่น ปารีส',
    ],
  ])('costs nothing: %s', (...texts) => {
    expect(reportOf(inLanguage(texts)).score).toBeGreaterThanOrEqual(english.score);
  });
});

describe('parameters', () => {
  const outcomeOf = (description, about) =>
    dimensionOf(reportOf([getter('get_park', description, 'code', about)]), 'parameter_descriptions').outcome;

  it('may be explained in a docstring', () => {
    expect(outcomeOf('Gets a park.\n\nArgs:\n  code (str): Four letters printed on its map', undefined)).toBe(
      'all',
    );
    expect(outcomeOf('Gets a park.', undefined)).toBe('few');
  });

  it('earn nothing by text that restates the name or contradicts the schema', () => {
    expect(outcomeOf('Gets a park.', 'The code string.')).toBe('few');
    expect(outcomeOf('Gets a park.', 'Optional: four letters printed on its map.')).toBe('few');
  });
});

describe('a fix', () => {
  const bare = (count, prefix = 'get_park') =>
    Array.from({ length: count }, (_, at) =>
      getter(`${prefix}_${at}`, `Gets park ${at}.`, 'park_id', undefined),
    );
  const subjectsOf = (tools) =>
    reportOf(tools).fixes.find(({ dimension }) => dimension === 'parameter_values').subjects;

  it('names every tool and parameter concerned, with what to write', () => {
    const names = bare(40).map(({ name }) => name);
    expect(subjectsOf([...GETTERS, ...bare(40)])).toEqual([
      {
        advice: 'Name the tool that returns this id, or show an example of it.',
        tools: names.sort().map((name) => ({ name, parameters: ['park_id'] })),
      },
    ]);
  });

  it('is bounded, and counts the names that it leaves out', () => {
    const [{ tools, omitted }] = subjectsOf(bare(400, 'get_park'.repeat(7)));
    const names = tools.flatMap(({ name, parameters = [] }) => [name, ...parameters]);
    expect(names.join('').length).toBeLessThan(MAX_NAMED_CHARACTERS);
    expect(names.length + omitted).toBe(800);
  });
});
