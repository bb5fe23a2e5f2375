#!/usr/bin/env bash
# A real change, inside the step's `edits`, with `verify`, the task's `check` and its confirmed repros green on a clean checkout.
# artifact: briefing
# outcomes: submitted blocked
. "$DF_GATES/gate-lib.sh" strict
. "$DF_GATES/review-lib.sh"

if present artifact.task && present task.id && ! is artifact.task "$(field task.id)"; then
  refuse "The briefing is for task $(field artifact.task)." "one for $(field task.id)." "build the task that you were given."
fi

# A bad repro must not trap a task, and only the operator can say that one is bad.
dismissed=
for id in $(rows artifact.dispute); do
  account=$(field artifact.body)
  case " $(findings_with "confirmed refuted unproven" "blocker high medium" task.findings)" in *" $id "*) ;; *) continue ;; esac
  put_to_operator "The builder disputes a finding: ${account:0:1500}" "$id" task.findings ||
    refuse "The operator upheld $id: $(field step.ruling)" "that finding fixed." "fix it, and do not dispute it again."
  dismissed="$dismissed $id"
done
if [ -n "$dismissed" ] && is artifact.status blocked; then
  refuse "The operator dismissed$dismissed, so nothing blocks the task." "the task finished." "answer \"status: done\" once it is."
fi

! is artifact.status blocked || outcome blocked "$(field artifact.body)"
is artifact.status "done" || broken 'This gate judges a briefing. Give its step "writes: briefing".'

! present change.outside ||
  refuse "These paths changed and may not: $(rows change.outside | head -n 20 | paste -s -d ' ' -)" \
    "changes only within \"$(field step.edits)\", and none to the line, its agents' scripts or the task list." \
    "put those paths back as they were."

present change.files || refuse "The briefing says done, but no file has changed." "a change to the code." \
  "make the change in your workspace (ignored files do not count), or answer \"status: blocked\" and say why."

# -G also finds a marker that the change removed, so each path is then searched. --text overrides .gitattributes.
marker='^(<{7,}|>{7,}) [0-9a-f]{40}'
markers=
while IFS= read -r -d '' path; do
  if git --literal-pathspecs grep -qE "$marker" HEAD -- "$path"; then markers="${markers:+$markers }$path"; fi
done < <(git diff-tree -r -z --name-only --find-renames --text -G"$marker" "$(field change.fork)" HEAD)
[ -z "$markers" ] || refuse "Conflict markers remain in: $markers" "every conflict resolved." "keep what both sides meant."

engine verify
advice="fix the cause in the code, or answer \"status: blocked\" and say why. The evidence has the details."
case $(rows verification.problems) in "repro of "*)
  advice="$advice If a repro is wrong, add \"dispute: ID\" under \"status:\" in the briefing, and say why."
  ;;
esac
verification_is_green || refuse "On a clean checkout, $(rows verification.problems)" \
  "every verify command, the task's check and each confirmed repro green, with no secret added and no test silenced." "$advice" "$(field verification.evidence)"

outcome submitted "$(field verification.summary && echo && rows change.doubts)"
