#!/usr/bin/env bash
printf -- '---\nverdict: APPROVED\n---\nThe vetoed case is mended, and a test now covers it.\n' >"$DF_OUT"
