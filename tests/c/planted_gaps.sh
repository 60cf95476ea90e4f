#!/usr/bin/env bash
# Makes each kind of change in a copy of the headers, and expects check_coverage.py or check_abi.py to name it.
set -euo pipefail
here=$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")
copy=$(mktemp -d)
trap 'rm -rf "$copy"' EXIT
cd "$here/../.."

coverage=(python3 -B "$here/check_coverage.py" "$copy")
abi=(python3 -B "$here/check_abi.py" --root "$copy")

# plant FILE SED_SCRIPT MESSAGE CHECK...
plant() {
    local output
    cp -r --parents {solver_kernels,engine,engine/io}/include engine/c tests/c "$copy"
    sed -i "$2" "$copy/$1"
    if output=$("${@:4}") || [[ $output != *"$3"* ]]; then
        echo "After $2 in $1, expected \"$3\" but got: $output"
        exit 1
    fi
}

cpp=engine/include/cairn
plant $cpp/world.hpp 's/void wait();/& void juggle();/' "World::juggle needs cairn_world_juggle" "${coverage[@]}"
plant $cpp/world.hpp 's/void wait();/& void wait(int);/' "World::wait has 2 overloads" "${coverage[@]}"
plant $cpp/pose.hpp 's/^struct Extent/void juggle(); &/' "juggle needs cairn_juggle" "${coverage[@]}"
plant $cpp/body.hpp 's/double density = 1000;/& int smell = 0;/' "BodyDef::smell is in no table" "${coverage[@]}"
plant $cpp/body.hpp 's/^    Dynamic,/Ghostly, &/' "Motion::Ghostly is in no table" "${coverage[@]}"
plant $cpp/shape.hpp 's/^struct Plane {};/& struct Void {};/' "Void is in no table" "${coverage[@]}"
plant $cpp/joint.hpp 's/variant<BallJoint/&, RopeJoint/' "needs cairn_world_add_rope_joint" "${coverage[@]}"
plant engine/c/members.hpp 's/SAME(hit_speed)/void()/' "cairn_settings::hit_speed is in no table" "${coverage[@]}"
plant $cpp/world.hpp 's/ in_batch() const/ hash() const/' "names World::in_batch, which C++ lacks" "${coverage[@]}"

c=engine/c/include/cairn/c
plant $c/world.h 's/double time_step/float time_step/' "cairn_world_step was" "${abi[@]}"
plant $c/world.h 's/CAIRN_DEVICE_CUDA = 2/CAIRN_DEVICE_CUDA = 3/' "CAIRN_DEVICE_CUDA was" "${abi[@]}"
plant $c/basics.h 's/double x, y, z;/& double t;/' "cairn_vec3 was" "${abi[@]}"
plant $c/world.h 's/bool profile;/& bool fast;/' "cairn_settings::fast lies in the padding" "${abi[@]}"
plant $c/world.h 's/^} cairn_settings;/bool fast; &/' "The interface has grown" "${abi[@]}"
