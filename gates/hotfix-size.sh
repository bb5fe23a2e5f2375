#!/usr/bin/env bash
# A change that skips the Skeptic must be small. The step gives the limits: with: { files: N, lines: N }.
# artifact: briefing
. "$DF_GATES/gate-lib.sh" strict

limits='^[0-9]{1,15} [0-9]{1,15}$'
[[ "$(field with.files) $(field with.lines)" =~ $limits ]] ||
  broken 'This gate needs "with: { files: N, lines: N }", each a whole number.'
! is artifact.status blocked || pass

files=$(rows change.files | LC_ALL=C awk 'END { print NR }')
lines=$(field change.lines)
if [ "$files" -le "$(field with.files)" ] && [ "$lines" -le "$(field with.lines)" ]; then pass; fi

refuse "The change is too large for a hotfix: files $files, lines $lines." \
  "at most $(field with.files) files and $(field with.lines) lines." \
  "make it smaller, or have it built by piv-standard (--workflow piv-standard, with no [skip-skeptic] flag)."
