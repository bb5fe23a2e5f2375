#!/usr/bin/env bash
cat >"$DF_OUT" <<'PLAN'
- [ ] T1 Total the cart
  - accept: the total is each item's price times its quantity, summed
- [ ] T2 Take a voucher off the total [audit]
  - accept: a voucher reduces the amount due, and never below zero
  - needs: T1
PLAN
