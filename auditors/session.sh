# shellcheck shell=bash
# Sourced by each start.sh, in the line's folder.

: "${DF_WORKSPACES:?is not set. Start the session with: dark-factory auditor NAME}"
# A session may start before the first run, and the CLIs drop a folder that does not exist yet.
mkdir -p "$DF_WORKSPACES"

require_cli() {
  command -v "$1" >/dev/null && return
  echo "$1 is not on PATH. Install it with: npm install -g $2" >&2
  exit 2
}

session_prompt() {
  cat "$(dirname "${BASH_SOURCE[0]}")/session.md"
  printf '\nInbox: %s\nFeedback: %s\n' "$PWD/auditor-inbox" "$PWD/auditor-feedback"
}
