#!/usr/bin/env bash
set -euo pipefail
# shellcheck source-path=SCRIPTDIR source=../session.sh
source "$(dirname "$0")/../session.sh"
require_cli codex @openai/codex

# Codex's sandbox reads anywhere and writes in the working root, so the root is the feedback folder.
exec codex "$(session_prompt)" --cd "$PWD/auditor-feedback" \
  --sandbox workspace-write --ask-for-approval on-request "$@"
