const MINUTE_MS = 60_000;
const DAY_MS = 24 * 60 * MINUTE_MS;
/** A longer wait is some other number, and may be past what a date can hold. */
const LONGEST_WAIT_MS = 366 * DAY_MS;
const UNIT_MS: Record<string, number> = { ms: 1, s: 1000, m: MINUTE_MS, h: 60 * MINUTE_MS, d: DAY_MS };
const MONTHS = 'jan feb mar apr may jun jul aug sep oct nov dec'.split(' ');
const WEEKDAYS = 'sun mon tue wed thu fri sat'.split(' ');

const CUE = `(?:resets?|try again|retry(?:ing)?|available again|wait)`;
const AMOUNT = String.raw`(\d+(?:\.\d+)?)\s*(ms|milliseconds?|s(?:ec(?:ond)?s?)?|m(?:in(?:ute)?s?)?|h(?:(?:ou)?rs?)?|d(?:ays?)?)(?![a-z])`;

const EPOCH = /(?:\||resets?[_ -]?at\W{1,4}|ratelimit[\w-]*reset\W{1,4})(\d{13}|\d{10})\b/i;
const SPAN = new RegExp(String.raw`${CUE}(?:[ -]in|[ -]after|delay)?\W{1,4}((?:${AMOUNT}(?:,|\s|and)*)+)`, 'i');
const SECONDS = /(?:retry[_ -]after|resets_in_seconds)\W{1,4}(\d+)(?![\d:-])/i;
const DATE = new RegExp(
  String.raw`${CUE}.{0,12}?(\d{4}-\d\d-\d\d[T ]\d\d:\d\d(?::[\d.]*\d)?(?:Z| UTC|[+-]\d\d:\d\d)?|\w{3}, \d\d \w{3} \d{4} [\d:]+ GMT)`,
  'i',
);
const CLOCK = new RegExp(
  `${CUE} (?:at |on )?(?:(?<weekday>${WEEKDAYS.join('|')})[a-z]*,? )?` +
    String.raw`(?:(?<month>${MONTHS.join('|')})[a-z]* (?<day>\d\d?)(?:st|nd|rd|th)?,? (?:\d{4},? )?)?(?:at )?` +
    String.raw`(?<hour>\d\d?)(?=:|\s?[ap]m)(?::(?<minute>\d\d))?\s?(?<half>[ap]m)?(?: \(?(?<zone>\w+/[\w/+-]+|UTC))?`,
  'i',
);

/** When a notice says that its limit resets, in epoch milliseconds. */
export function resetTimeIn(notice: string, now = Date.now()): number | undefined {
  const text = notice.replace(/\s+/g, ' ');
  const [epoch, span, seconds, date] = [EPOCH, SPAN, SECONDS, DATE].map((form) => form.exec(text)?.[1]);
  if (epoch) return Number(epoch.padEnd(13, '0'));
  if (span || seconds) {
    const wait = span ? lengthOf(span) : Number(seconds) * 1000;
    return wait <= LONGEST_WAIT_MS ? now + wait : undefined;
  }
  if (date) return Date.parse(date) || undefined;
  const clock = CLOCK.exec(text)?.groups;
  return clock && nextTime(clock, now);
}

function lengthOf(span: string): number {
  const amounts = [...span.toLowerCase().matchAll(new RegExp(AMOUNT, 'g'))];
  const unitOf = (word = '') => UNIT_MS[/^(ms|mil)/.test(word) ? 'ms' : word.charAt(0)] as number;
  return Math.ceil(amounts.reduce((sum, [, amount, unit]) => sum + Number(amount) * unitOf(unit), 0));
}

/** The next time that a clock in `zone` shows this. One that has only just passed is not put off for a whole day. */
function nextTime({ weekday, month, day, hour, minute, half, zone }: Partial<Record<string, string>>, now: number) {
  const hours = half ? (Number(hour) % 12) + (/p/i.test(half) ? 12 : 0) : Number(hour);
  const today = Math.floor((now + offsetAt(now, zone)) / DAY_MS);
  for (let days = today - 1; days <= today + 366; days++) {
    const shown = new Date(days * DAY_MS + (hours * 60 + Number(minute ?? 0)) * MINUTE_MS);
    if (month && (MONTHS[shown.getUTCMonth()] !== month.toLowerCase() || shown.getUTCDate() !== Number(day))) continue;
    if (weekday && WEEKDAYS[shown.getUTCDay()] !== weekday.toLowerCase()) continue;
    const time = Number(shown) - offsetAt(Number(shown) - offsetAt(now, zone), zone);
    if (time > now - 10 * MINUTE_MS) return time;
  }
  return undefined;
}

/** How far ahead of UTC the zone is. An unknown zone is taken to be the local one. */
function offsetAt(time: number, timeZone?: string): number {
  try {
    const named = new Intl.DateTimeFormat('en', { timeZone, timeZoneName: 'longOffset' }).format(time);
    const [, sign, hours = 0, minutes = 0] = /GMT([+-])(\d\d):(\d\d)/.exec(named) ?? [];
    return (sign === '-' ? -1 : 1) * (Number(hours) * 60 + Number(minutes)) * MINUTE_MS;
  } catch {
    return offsetAt(time);
  }
}
