import type { Scope } from '../../workflow/state.ts';

/** A task rests on the run's own steps too, such as its plan. */
export const withOuter = (scope: Scope): Scope[] => (scope.parent ? [...withOuter(scope.parent), scope] : [scope]);

export const overridesOf = (scope: Scope) => withOuter(scope).flatMap(({ overrides }) => overrides);
