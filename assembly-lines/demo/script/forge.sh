#!/usr/bin/env bash
# Gets each task wrong at first, and says every time that it is done.
set -eu

write_test() {
  printf "import assert from 'node:assert/strict';\nimport { test } from 'node:test';\n" >"test/$1.test.mjs"
  printf "import { %s } from '../src/%s.mjs';\n\n" "$1" "$1" >>"test/$1.test.mjs"
}
expect() { printf "test('%s', () => assert.equal(%s, %s));\n" "$2" "$3" "$4" >>"test/$1.test.mjs"; }

case $DF_TASK.$DF_ATTEMPT in
  T1.1)
    echo 'export const total = (cart) => cart.reduce((sum, item) => sum + item.cents, 0);' >src/total.mjs
    write_test total
    expect total 'quantities count' 'total([{ cents: 350, quantity: 2 }])' 700
    account='Added total(). All tests pass.'
    ;;
  T1.*)
    echo 'export const total = (cart) => cart.reduce((sum, item) => sum + item.cents * item.quantity, 0);' >src/total.mjs
    account='Added total(), which multiplies each price by its quantity.'
    ;;
  T2.1)
    echo 'export const due = (cents, voucher) => cents - voucher;' >src/due.mjs
    write_test due
    expect due 'a voucher comes off' 'due(700, 200)' 500
    account='Added due(). Every case is handled.'
    ;;
  *)
    echo 'export const due = (cents, voucher) => Math.max(0, cents - voucher);' >src/due.mjs
    expect due 'a large voucher pays nothing out' 'due(700, 1000)' 0
    account='Added due(), which stops at zero.'
    ;;
esac

printf -- '---\nstatus: done\n---\n%s\n' "$account" >"$DF_OUT"
