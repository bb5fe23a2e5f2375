import type { Ending } from '../../system/process.ts';
import type { SandboxSettings } from '../line/sandbox-settings.ts';

/** The key of line.yaml to set, if a confined command seems to have failed for lack of it. */
export function hintFor({ exitCode, output }: Ending, settings: SandboxSettings, isSetup = false): string | undefined {
  if (exitCode === 0) return undefined;
  if (/EROFS|read-only file system/i.test(output))
    return 'The sandbox refused a write outside the checkout. If it is needed, the operator can list its folder under `sandbox.writable` in line.yaml.';
  if (
    isSetup &&
    /\bE?40[13]\b|ENEEDAUTH|Permission denied \(publickey|Host key verif|could not read Username/.test(output)
  )
    return 'The sandbox hides logins. To give `setup` one, the operator can list its file, such as ~/.npmrc or ~/.ssh, under `sandbox.logins` in line.yaml.';
  if (/docker\.sock|podman\.sock|\.s\.PGSQL\.|mysqld\.sock/.test(output))
    return "The sandbox hides the machine's sockets. If one is needed, the operator can list it under `sandbox.sockets` in line.yaml.";
  if (
    !isSetup &&
    !settings.network &&
    /ENETUNREACH|EAI_AGAIN|network is unreachable|resolve host|name resolution/i.test(output)
  )
    return '`sandbox.network` is false in line.yaml, so only `setup` can download.';
  return undefined;
}
