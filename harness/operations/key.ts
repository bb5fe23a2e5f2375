import { lineAt } from '../engine/line/folders.ts';
import { keyStoreOf } from '../engine/proof/signing.ts';
import { pemOf } from '../ledger/keys.ts';
import { operation } from './operation.ts';

/** Every line has the same key, so any folder will do for one. */
export default operation({}, (_input, { cwd }) => {
  const key = keyStoreOf(lineAt(cwd)).open();
  return { id: key.id, algorithm: 'ed25519', publicKey: pemOf(key) };
});
