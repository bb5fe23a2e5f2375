import { stateRootIn } from '../engine/line/folders.ts';
import { keyStoreOf } from '../engine/proof/signing.ts';
import { pemOf } from '../ledger/keys.ts';
import { operation } from './operation.ts';

export default operation({}, () => {
  const key = keyStoreOf({ stateRoot: stateRootIn() }).open();
  return { id: key.id, algorithm: 'ed25519', publicKey: pemOf(key) };
});
