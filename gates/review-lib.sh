# shellcheck shell=bash
# What every review's gate checks. Source it after gate-lib.sh.

# has_finding SEVERITY...: the review has a finding of one of these severities.
has_finding() {
  local severity
  while IFS=$CELL read -r _ severity _; do
    case " $* " in *" $severity "*) return 0 ;; esac
  done < <(rows artifact.findings)
  return 1
}

has_blocking_finding() { has_finding blocker high; }

# findings_with PROOFS SEVERITIES [FACT]: print the ids of the findings that have one of each.
findings_with() {
  local id severity proof
  while IFS=$CELL read -r id severity proof _; do
    case " $1 /// $2 " in *" $proof "*///*" $severity "*) printf '%s ' "$id" ;; esac
  done < <(rows "${3:-artifact.proofs}")
}

has_proof() { [ -n "$(findings_with "$@")" ]; }

# A repro that fails outweighs any verdict.
has_confirmed_finding() { has_proof confirmed "blocker high medium"; }

# sends_back OUTCOME [PROOFS]: a confirmed or blocking finding always sends work back, and a medium one does so once.
sends_back() {
  local proofs=${2:-unproven refuted}
  has_confirmed_finding || has_proof "$proofs" "blocker high" || { has_proof "$proofs" medium && ! earned "$DF_STEP.$1"; }
}

# describe_findings IDS [FACT]: print each with its repro, for someone who is to decide on it.
describe_findings() {
  local id severity proof claim repro
  while IFS=$CELL read -r id severity proof claim repro; do
    case " $1 " in *" $id "*) ;; *) continue ;; esac
    printf '  %s (%s, %s) %s\n' "$id" "$severity" "$proof" "$claim"
    [ -z "$repro" ] || printf '    repro: %s\n' "$repro"
  done < <(rows "${2:-artifact.proofs}")
}

# put_to_operator WHY IDS [FACT]: the operator dismisses these findings. If they uphold them, this returns 1.
put_to_operator() {
  ask "$1"$'\n'"$(describe_findings "$2" "${3:-}")"$'\nApprove to dismiss, or reject to have the builder fix it.' || return 1
  engine dismiss "$2"
}

# A reviewer is asked once to correct or withdraw a finding that its own repro refutes.
require_unrefuted_findings() {
  local ids measured='A repro passes on this code, which refutes its finding:'
  ids=$(findings_with refuted "blocker high medium")
  if [ -z "$ids" ] || is artifact.reused true; then return 0; fi
  case $(rows step.refusals) in *"$measured"*) return 0 ;; esac
  refuse "$measured ${ids% }." "a repro that exits non-zero while the defect is there." \
    "correct the repro, or withdraw the finding, and give the whole review again." "$(describe_findings "$ids")"
}

findings_summary() {
  local id severity proof claim repro
  while IFS=$CELL read -r id severity proof claim repro; do
    [ -n "$repro" ] || [ "$proof" != unproven ] || proof=
    printf '%s (%s%s) %s\n' "$id" "$severity" "${proof:+, $proof}" "$claim"
  done < <(rows artifact.proofs)
}

refuse_verdict() {
  refuse "The verdict is \"$(field artifact.verdict)\"." "a review whose verdict is one of $1." \
    "write the review in the form that the request gives."
}

require_no_blocking_finding() {
  ! has_proof "unproven confirmed" "blocker high" || refuse "The verdict is $(field artifact.verdict), but a finding is high or a blocker." \
    "a verdict that agrees with its findings." "give the verdict $1, or lower the finding if it does not block."
}

require_medium_finding() {
  has_finding blocker high medium || refuse "The verdict is CONDITIONAL, but no finding is medium." \
    "a verdict that agrees with its findings." "add the finding that must be fixed, or give the verdict CLEARED."
}

# object_at COMMIT PATH: print git's name for what is there, or nothing. Unlike cat-file, this knows submodules.
object_at() { ! git rev-parse --quiet --verify "$1:$2" >/dev/null 2>&1 || printf '%s' "$1:$2"; }

# A file that the change deleted is cited as it was before. In a monorepo, a path may start at the project's folder.
cited_object() {
  local path commit object=
  for path in "$1" ${DF_PROJECT:+"$DF_PROJECT/$1"}; do
    for commit in HEAD "$(field change.fork)"; do [ -n "$object" ] || object=$(object_at "$commit" "$path"); done
  done
  printf '%s' "$object"
}

is_in_submodule() {
  case /$1/ in //* | */../*) return 1 ;; esac
  [ -f "./$1" ] &&
    git -C "$(dirname "./$1")" --literal-pathspecs ls-files --error-unmatch -- "${1##*/}" >/dev/null 2>&1
}

# H-5: every cited task, commit, file and line exists.
require_real_citations() {
  local id file line length commit object other spelling
  if present artifact.task && present task.id && ! is artifact.task "$(field task.id)"; then
    refuse "The review is of task $(field artifact.task)." "a review of $(field task.id)." "review the task that you were given."
  fi
  while IFS= read -r commit; do
    git cat-file -e -- "$commit^{commit}" 2>/dev/null ||
      refuse "The review cites commit $commit, which does not exist." "only real commits cited." "correct or remove it."
  done < <(rows artifact.commits)

  while IFS=$CELL read -r id _ file line _; do
    if [ -z "$file" ]; then
      [ -z "$line" ] || refuse "Finding $id cites line $line of no file." "a file with every line." "add its file."
      continue
    fi
    object=$(cited_object "$file")
    while [ -z "$object" ] && IFS=$CELL read -r other spelling; do
      [ "$other" != "$id" ] || object=$(cited_object "$spelling")
    done < <(rows artifact.spellings)
    if [ -z "$object" ] && is_in_submodule "$file"; then continue; fi
    [ -n "$object" ] ||
      refuse "Finding $id cites $file, which does not exist." "a path from the top of the repository." \
        "correct the path, or leave out \"file\" if the finding is about something missing."
    [ -n "$line" ] || continue
    git cat-file blob "$object" >|"$DF_SCRATCH/cited" 2>/dev/null ||
      refuse "Finding $id cites $file:$line, but that is a folder." "a file with every line." \
        "name the file, or leave out \"line\"."
    # Outside the C locale, macOS's awk stops at a byte that is not UTF-8.
    length=$(LC_ALL=C awk 'END { print NR }' <"$DF_SCRATCH/cited")
    [ "$line" -le "$length" ] ||
      refuse "Finding $id cites $file:$line, but the file has $length lines." "a line that exists." \
        "give the line's number in the file, not in the diff."
  done < <(rows artifact.findings)
}
