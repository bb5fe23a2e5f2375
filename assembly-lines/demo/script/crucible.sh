#!/usr/bin/env bash
# Tries a voucher worth more than the cart.
repro="node -e \"import('./src/due.mjs').then(({ due }) => process.exit(due(700, 1000) < 0 ? 1 : 0))\""

if [ -f src/due.mjs ] && ! eval "$repro"; then
  cat >"$DF_OUT" <<REVIEW
---
verdict: VETOED
findings:
  - severity: high
    claim: A voucher worth more than the cart makes the amount due negative
    file: src/due.mjs
    line: 1
    repro: |
      $repro
---
The task says never below zero, and no test covers that.
REVIEW
else
  printf -- '---\nverdict: CLEARED\n---\nThe change meets its criterion.\n' >"$DF_OUT"
fi
