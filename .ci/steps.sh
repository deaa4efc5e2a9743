# shellcheck shell=bash
# Sourced by the scripts of CI. `step NAME` begins a step, and the script ends with how long each took.
timings=()
step() {
    [ -z "${current_step:-}" ] || timings+=("$(printf '%5d s  %s' $((SECONDS - began)) "$current_step")")
    current_step=$1
    began=$SECONDS
    [ -z "$1" ] || echo "== $1"
}
trap 'step ""; printf "%s\n" "${timings[@]}"' EXIT
