# shellcheck shell=bash
# Installs Debian packages, for the `cairn` script and for CI.

# missing_packages NEED...: prints the packages to install. A need is PACKAGE, or PROGRAM:PACKAGE if any copy of that
# program on the PATH will do.
missing_packages() {
    local need states
    states=$(dpkg-query --show --showformat '[${Package} ${db:Status-Status}]' "${@#*:}" 2>/dev/null || true)
    for need; do
        if [[ $need == *:* ]]; then
            command -v "${need%%:*}" >/dev/null || echo "${need#*:}"
        elif [[ $states != *"[$need installed]"* ]]; then
            echo "$need"
        fi
    done
}

# install_packages NEED...: does nothing on a system without apt, where CMake will name what it can't find.
install_packages() {
    command -v apt-get >/dev/null || return 0
    local missing apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=600)
    mapfile -t missing < <(missing_packages "$@")
    ((${#missing[@]})) || return 0

    echo "cairn: installing ${missing[*]}" >&2
    ((EUID == 0)) || apt=(sudo "${apt[@]}")
    # One unreachable source fails the update, though the others may hold all that is needed.
    "${apt[@]}" update || true
    "${apt[@]}" install --yes --no-install-recommends "${missing[@]}" >/dev/null && return
    echo "cairn: that failed. As root, run: apt-get install ${missing[*]}" >&2
    return 1
}
