#!/usr/bin/env bash
# A [skip-skeptic] task takes the short line, unless it also needs an audit.
# outcomes: standard hotfix
. "$DF_GATES/gate-lib.sh" strict

if flagged skip-skeptic && ! flagged audit; then outcome hotfix; fi
outcome standard
