#!/usr/bin/env bash
set -euo pipefail
# shellcheck source-path=SCRIPTDIR source=../session.sh
source "$(dirname "$0")/../session.sh"
require_cli gemini @google/gemini-cli

prompt=$(session_prompt)
inbox=$PWD/auditor-inbox
# Started in the line's folder, Gemini CLI would obey its .gitignore and refuse to read the requests.
cd auditor-feedback
exec gemini --prompt-interactive "$prompt" \
  --include-directories "$inbox" --include-directories "$DF_WORKSPACES" "$@"
