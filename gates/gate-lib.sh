# shellcheck shell=bash
# Shared by gates and actions:  . "$DF_GATES/gate-lib.sh"
# It must run on bash 3.2, with no GNU-only flags.

set -Eu

# Exit 1 blames the worker, so a command that fails unexpectedly must end the script some other way.
trap 'broken "line $LINENO: a command failed: $BASH_COMMAND"' ERR

# Parts the cells of a row:  while IFS=$CELL read -r a b; do ...; done < <(rows NAME)
CELL=$'\x1f'

exec 9<&3 3<&-

# broken WHY: the script cannot judge. The run parks, and nobody is blamed.
broken() {
  printf '%s\n' "$*" >&2
  exit 2
}

# refuse MEASURED NEEDED FIX [DETAIL]: the worker gets this as feedback.
refuse() {
  printf '%s\nNeeded: %s\nTo do: %s\n' "$1" "$2" "$3"
  [ -z "${4:-}" ] || printf '\n%s\n' "$4"
  exit 1
}

# outcome NAME [NOTE]: pass, with an outcome from the script's "# outcomes:" line.
outcome() {
  printf '%s\n' "$1" >"$DF_OUTCOME"
  [ -z "${2:-}" ] || printf '%s\n' "$2"
  exit 0
}

# engine SERVICE [ARGUMENT]: ask the engine for something, and return its status. One request at a time.
engine() {
  local status
  printf '%s\0%s\0' "$1" "${2:-}" >&9
  read -r status <&9 || broken "The engine did not answer \"$1\"."
  [ "$status" != unknown ] || broken "The engine does not offer \"$1\" to this script."
  return "$status"
}

# confined COMMAND [ARGUMENT...]: run project code, in the environment that verify commands get.
confined() {
  local status=0
  engine confined "cd $(printf '%q' "$PWD") && $(printf '%q ' "$@")" || status=$?
  cat "$DF_SCRATCH/output"
  return "$status"
}

# field NAME: print a fact, or nothing if there is none.
field() { [ ! -f "$DF_SCRATCH/facts/$1" ] || printf '%s' "$(<"$DF_SCRATCH/facts/$1")"; }

# rows NAME: print a fact that has a row on each line.
rows() { [ ! -f "$DF_SCRATCH/facts/$1" ] || cat "$DF_SCRATCH/facts/$1"; }

# present NAME: the fact exists and is not empty.
present() { [ -s "$DF_SCRATCH/facts/$1" ]; }

# is NAME VALUE: the fact's first line is VALUE.
is() {
  local value=
  [ ! -f "$DF_SCRATCH/facts/$1" ] || IFS= read -r value <"$DF_SCRATCH/facts/$1" || true
  [ "$value" = "$2" ]
}

# lists NAME ROW: one of the fact's rows is exactly ROW.
lists() {
  local row
  present "$1" || return 1
  while IFS= read -r row; do [ "$row" != "$2" ] || return 0; done <"$DF_SCRATCH/facts/$1"
  return 1
}

flagged() { lists task.flags "$1"; }

# fresh STEP.OUTCOME: that receipt was earned, and nothing it is bound to has changed.
fresh() { lists receipts "$1${CELL}fresh"; }

# earned STEP.OUTCOME: that has been an outcome at some time in this task.
earned() { lists history "$1"; }

# verification_is_green: the engine ran the checks in this step, and none was red.
verification_is_green() { present verification.evidence && ! present verification.problems; }

engine facts
