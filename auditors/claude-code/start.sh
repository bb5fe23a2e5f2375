#!/usr/bin/env bash
set -euo pipefail
# shellcheck source-path=SCRIPTDIR source=../session.sh
source "$(dirname "$0")/../session.sh"
require_cli claude @anthropic-ai/claude-code

# --safe-mode keeps out CLAUDE.md, hooks and the memory of other sessions in this repository.
# A Read rule rather than --add-dir, which would also trust the code under review. `//` starts an absolute path.
exec claude "$(session_prompt)" --safe-mode --permission-mode manual \
  --allowedTools "Read(/$DF_WORKSPACES/**)" 'Edit(./auditor-feedback/**)' "$@"
