# shellcheck shell=bash
# Shared by gates and actions. It must run on bash 3.2, with no GNU-only flags.
#
#   . "$DF_GATES/gate-lib.sh"          As under `set -eu`, the first command that fails ends the script: status 1
#                                      refuses, and any other status or an unset variable means that it is broken.
#   . "$DF_GATES/gate-lib.sh" strict   The script must end in `pass`, `outcome` or `refuse`. Any other ending is broken.

if [ -z "${DF_SCRATCH:-}" ]; then
  echo 'This script needs the engine. To run a gate by hand: dark-factory gate NAME' >&2
  exit 2
fi

set -Eeu

# Parts the cells of a row:  while IFS=$CELL read -r a b; do ...; done < <(rows NAME)
CELL=$'\x1f'

_df_mode=${_df_mode:-plain}
[ "${1:-}" != strict ] || _df_mode=strict
_df_ended=

# The engine's channel moves to 9, which leaves 3 free. It is there already if the library was loaded before.
{ true <&9; } 2>/dev/null || exec 9<&3 3<&-

# broken WHY: the script cannot judge. The run parks, and nobody is blamed.
broken() {
  printf '%s\n' "$*" >&2
  _df_end 2
}

# refuse MEASURED [NEEDED [FIX [DETAIL]]]: the worker gets this as feedback.
refuse() {
  {
    _df_print 3000 "${1:-The gate refused.}"
    _df_print 1000 "${2:+Needed: $2}"
    _df_print 1000 "${3:+To do: $3}"
    [ -z "${4:-}" ] || _df_print 10000 $'\n'"$4"
  } >&2
  _df_end 1
}

# pass [NOTE]: for a script that has no outcomes to choose from.
pass() {
  _df_print 10000 "${1:-}" >&2
  _df_end 0
}

# outcome NAME [NOTE]: pass, with an outcome from the script's "# outcomes:" line.
outcome() {
  [ -n "${1:-}" ] || broken 'The script called "outcome" with no name.'
  printf '%s\n' "$1" >|"$DF_OUTCOME"
  pass "${2:-}"
}

# ask QUESTION: the operator approves. The script stops here until they answer, and is then run again from its start.
ask() {
  local status=0
  [ -n "${1:-}" ] || broken 'The script called "ask" with no question.'
  engine ask "$1" || status=$?
  [ "$status" -le 1 ] || _df_end 1
  return "$status"
}

# engine SERVICE [ARGUMENT]: ask the engine for something, and return its status. One request at a time.
engine() {
  local status
  printf '%s\0%s\0' "$1" "${2:-}" >&9
  IFS= read -r status <&9 || broken "The engine did not answer \"$1\"."
  [ "$status" != unknown ] || broken "The engine does not offer \"$1\" to this script."
  return "$status"
}

# confined COMMAND [ARGUMENT...]: run project code, in the environment that verify commands get.
# Every failure returns 1, since the code is at fault and not the script. CONFINED_STATUS has the real status.
confined() {
  local line
  [ $# -gt 0 ] || broken 'The script called "confined" with no command.'
  # In a UTF-8 locale, old versions of bash quote only some bytes of a character.
  line=$(LC_ALL=C && printf 'cd %q &&' "$PWD" && printf ' %q' "$@")
  CONFINED_STATUS=0
  engine confined "$line" || CONFINED_STATUS=$?
  cat "$DF_SCRATCH/output"
  [ "$CONFINED_STATUS" -eq 0 ] || return 1
}

# field NAME: print a fact, or nothing if there is none.
field() { ! known "$1" || printf '%s' "$(<"$DF_SCRATCH/facts/$1")"; }

# rows NAME: print a fact that has a row on each line.
rows() { ! known "$1" || cat "$DF_SCRATCH/facts/$1"; }

# known NAME: the fact exists, even if it is empty. A misspelt name must not read as "no", so it breaks the gate.
known() {
  [ ! -f "$DF_SCRATCH/facts/$1" ] || return 0
  case $1 in
    with.*) ;;
    earlier.*.*) lists names "artifact.${1##*.}" || broken "There is no fact called \"$1\"." ;;
    *) lists names "$1" || broken "There is no fact called \"$1\"." ;;
  esac
  return 1
}

# present NAME: the fact exists and is not empty.
present() { known "$1" && [ -s "$DF_SCRATCH/facts/$1" ]; }

# is NAME VALUE: the fact's first line is VALUE.
is() {
  local value=
  ! known "$1" || IFS= read -r value <"$DF_SCRATCH/facts/$1" || true
  [ "$value" = "$2" ]
}

# lists NAME ROW: one of the fact's rows is exactly ROW.
lists() {
  local row
  [ "$1" = names ] || known "$1" || return 1
  while IFS= read -r row; do [ "$row" != "$2" ] || return 0; done <"$DF_SCRATCH/facts/$1"
  return 1
}

# spells NAME ROW: the same, in any letter case. For the names of steps.
spells() {
  local row status=1
  known "$1" || return 1
  shopt -s nocasematch
  while IFS= read -r row || [ -n "$row" ]; do [[ $row != "$2" ]] || status=0; done <"$DF_SCRATCH/facts/$1"
  shopt -u nocasematch
  return "$status"
}

flagged() { lists task.flags "$1"; }

# fresh STEP.OUTCOME: that receipt was earned, and nothing it is bound to has changed.
fresh() { spells receipts "$1${CELL}fresh"; }

# earned STEP.OUTCOME: that has been an outcome at some time in this task.
earned() { spells history "$1"; }

# verification_is_green: the engine ran the checks in this step, and none was red.
verification_is_green() { present verification.evidence && ! present verification.problems; }

# The engine keeps only the last 16 kB of output, which would lose the start of a long refusal.
_df_print() {
  local LC_ALL=C
  if [ "${#2}" -gt "$1" ]; then
    printf '%s [%s more bytes left out]\n' "${2:0:$1}" "$((${#2} - $1))"
  elif [ -n "$2" ]; then
    printf '%s\n' "$2"
  fi
}

# In a pipeline or $(...), `exit` ends only a subshell and the script could go on to pass. The signal ends it all.
_df_end() {
  printf '%s\n' "$1" >|"$DF_SCRATCH/ending"
  _df_ended=yes
  kill -USR1 $$
  exit "$1"
}

_df_on_error() {
  local status=$1 frame=1 line what
  # A writer whose reader has seen enough, as in `rows NAME | head`, has not failed.
  [ "$status" -ne 141 ] || exit 141
  # Whoever started a subshell decides what its "no" means, as in [ -z "$(grep TODO file)" ].
  if [ "$_df_mode:$status" = plain:1 ] && [ "$BASH_SUBSHELL" -gt 0 ]; then exit 1; fi

  while [ "${BASH_SOURCE[frame]:-$0}" != "$0" ]; do frame=$((frame + 1)); done
  line=${BASH_LINENO[frame - 1]}
  what="Line $line of ${0##*/} failed: $(sed -n "${line}s/^ *//p" "$0" 2>/dev/null || true)"
  [ "$_df_mode:$status" = plain:1 ] || broken "$what (status $status)"
  refuse "$what" "that check to succeed." "fix what it checks."
}

# Bash exits 1 on an unset variable, as it does after a last line of `! grep ...`. Only the command tells them apart.
_df_on_exit() {
  local status=$1 rest=$2 variable='\$\{?([A-Za-z_][A-Za-z0-9_]*)([^-+:=A-Za-z0-9_].*)?$'
  [ -z "$_df_ended" ] || return 0
  [ "$_df_mode" = plain ] || broken 'The script ended without "pass", "outcome" or "refuse".'
  while [ "$status" -eq 1 ] && [[ $rest =~ $variable ]]; do
    rest=${BASH_REMATCH[2]}
    declare -p "${BASH_REMATCH[1]}" >/dev/null 2>&1 || broken "The variable ${BASH_REMATCH[1]} is not set."
  done
}

trap '_df_ended=yes; exit "$(<"$DF_SCRATCH/ending")"' USR1
trap '_df_on_error $?' ERR
# Old versions of bash report an unset variable to an EXIT trap as status 0, which only a strict script can catch.
if [ "$_df_mode" != plain ] || [ "${BASH_VERSINFO[0]}" -ge 5 ]; then trap '_df_on_exit $? "$BASH_COMMAND"' EXIT; fi

engine facts
