#!/usr/bin/env bash
# A change that skips the Skeptic must be small. The step gives the limits: with: { files: N, lines: N }.
# artifact: briefing
. "$DF_GATES/gate-lib.sh"

if ! present with.files || ! present with.lines; then broken 'This gate needs "with: { files: N, lines: N }".'; fi
! is artifact.status blocked || exit 0

files=$(rows change.files | awk 'END { print NR }')
lines=$(field change.lines)
if [ "$files" -le "$(field with.files)" ] && [ "$lines" -le "$(field with.lines)" ]; then exit 0; fi

refuse "The change is too large for a hotfix: files $files, lines $lines." \
  "at most $(field with.files) files and $(field with.lines) lines." \
  "make it smaller, or have it built by piv-standard (--workflow piv-standard, with no [skip-skeptic] flag)."
