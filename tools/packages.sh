# shellcheck shell=bash
# Installs Debian's and Python's packages, for the `cairn` script and for CI.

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

# install_python_packages FOLDER REQUIREMENTS: into a virtual environment there, unless it already has them.
install_python_packages() {
    cmp -s "$2" "$1/requirements.txt" && "$1/bin/python" -c '' 2>/dev/null && return
    echo "cairn: installing Python packages in $1" >&2
    python3 -m venv --clear "$1" && "$1/bin/python" -m pip install --quiet --disable-pip-version-check -r "$2" &&
        cp "$2" "$1/requirements.txt" && return
    echo "cairn: that failed. To leave the Python package out, set CAIRN_PYTHON=off" >&2
    return 1
}
