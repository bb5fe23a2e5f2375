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

# sends_back OUTCOME: a blocking finding always sends work back, and a medium one does so once.
sends_back() { has_blocking_finding || { has_finding medium && ! earned "$DF_STEP.$1"; }; }

findings_summary() {
  local id severity claim
  while IFS=$CELL read -r id severity _ _ claim; do
    printf '%s (%s) %s\n' "$id" "$severity" "$claim"
  done < <(rows artifact.findings)
}

refuse_verdict() {
  refuse "The verdict is \"$(field artifact.verdict)\"." "a review whose verdict is one of $1." \
    "write the review in the form that the request gives."
}

require_no_blocking_finding() {
  ! has_blocking_finding || refuse "The verdict is $(field artifact.verdict), but a finding is high or a blocker." \
    "a verdict that agrees with its findings." "give the verdict $1, or lower the finding if it does not block."
}

require_medium_finding() {
  has_finding blocker high medium || refuse "The verdict is CONDITIONAL, but no finding is medium." \
    "a verdict that agrees with its findings." "add the finding that must be fixed, or give the verdict CLEARED."
}

# object_at COMMIT PATH: print git's name for what is there, or nothing. Unlike cat-file, this knows submodules.
object_at() { ! git rev-parse --quiet --verify "$1:$2" >/dev/null 2>&1 || printf '%s' "$1:$2"; }

# H-5: every cited task, commit, file and line exists.
require_real_citations() {
  local id file line length commit fork object
  if present artifact.task && present task.id && ! is artifact.task "$(field task.id)"; then
    refuse "The review is of task $(field artifact.task)." "a review of $(field task.id)." "review the task that you were given."
  fi
  while IFS= read -r commit; do
    git cat-file -e -- "$commit^{commit}" 2>/dev/null ||
      refuse "The review cites commit $commit, which does not exist." "only real commits cited." "correct or remove it."
  done < <(rows artifact.commits)

  fork=$(field change.fork)
  while IFS=$CELL read -r id _ file line _; do
    if [ -z "$file" ]; then
      [ -z "$line" ] || refuse "Finding $id cites line $line of no file." "a file with every line." "add its file."
      continue
    fi
    # A file that the change deleted is cited as it was before.
    object=$(object_at HEAD "$file")
    [ -n "$object" ] || object=$(object_at "$fork" "$file")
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
