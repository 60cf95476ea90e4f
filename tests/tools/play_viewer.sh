#!/usr/bin/env bash
# Plays the viewer with real X events, for viewer_test.cpp. The window's title tells the state.
set -euo pipefail

eventually() {
    local deadline=$((SECONDS + 60))
    until "$@"; do
        if ((SECONDS > deadline)); then
            echo "never true: $*; the title is $(xdotool getwindowname "$window")" >&2
            return 1
        fi
        sleep 0.1
    done
}

find_window() { window=$(xdotool search --name '^Cairn: '); }
title_is() { [[ $(xdotool getwindowname "$window") =~ ^Cairn:\ $1$ ]]; }
step_now() { xdotool getwindowname "$window" | grep -o '[0-9]*$'; }

start() {
    cairn view "$@" --size 640x480 --threads 1 &
    viewer=$!
    trap 'kill "$viewer" 2>/dev/null || true' EXIT
    eventually find_window
    point_at 320 240
}

point_at() { xdotool mousemove --window "$window" "$1" "$2"; }

# Takes steps of a paused world. Once they show, the viewer has seen every event that came before.
steps() {
    local count
    for ((count = 0; count < $1; ++count)); do
        local next=$(($(step_now) + 1))
        xdotool key n
        eventually title_is ".*, paused at step $next"
    done
}

keys() {
    start anvil
    title_is anvil
    xdotool key space
    eventually title_is 'anvil, paused at step [0-9]+'
    xdotool key r
    eventually title_is 'anvil, paused at step 0'
    steps 4
    xdotool key comma
    eventually title_is 'anvil, paused at step 0'
    xdotool key period
    eventually title_is 'anvil, paused at step 4'
    point_at 40 308
    steps 1
    xdotool click 1
    eventually title_is 'ragdoll, paused at step 0'
    xdotool key Next
    eventually title_is 'tower, paused at step 0'
    xdotool key h b x c 1 2 3 4 5 f space
    eventually title_is tower
    xdotool key F12
    eventually test -f cairn-1.png
    xdotool key h
}

drag() {
    start ball.json --steps 0 --no-panels
    steps 1
    xdotool mousedown 1
    steps 2
    point_at 320 120
    steps 2
    xdotool key --delay 30 --repeat 30 n
    eventually title_is 'ball, paused at step 35'
    xdotool mouseup 1
    steps 1
    xdotool key F5
    eventually test -f cairn-1.json
}

"$1"
xdotool key Escape
wait "$viewer"
