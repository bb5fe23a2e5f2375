import { mask } from '../system/mask.ts';

/** Text or a report as a surface may show it: every string in it is masked. */
export function masked<T>(shown: T): T {
  if (typeof shown === 'string') return mask(shown) as T;
  const json = JSON.stringify(shown, (_key, value) => (typeof value === 'string' ? mask(value) : value));
  return json === undefined ? shown : JSON.parse(json);
}
