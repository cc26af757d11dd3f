# shellcheck shell=bash
# What the scripts share: messages, installing what is missing, and building. Source it.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd -P)
build=$root/build
jobs=${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}
# Lets checkouts in different folders share what they compile.
export CCACHE_BASEDIR=$root

say() {
    printf '== %s\n' "$*" >&2
}

die() {
    printf '%s: %s\n' "${0##*/}" "$*" >&2
    exit 1
}

# Prints the comment that opens the calling script.
usage() {
    sed -n '2,/^[^#]/s/^# \{0,1\}//p' "$0"
}

# packages_in SECTION...: the Debian packages under those headings of packages.txt.
packages_in() {
    awk -v wanted=" $* " '
        { sub(/#.*/, ""); sub(/\r$/, "") }
        /^\[/ { chosen = index(wanted, " " substr($1, 2, length($1) - 2) " "); next }
        chosen && NF { print $1 }' "$root/scripts/packages.txt" | sort -u
}

# install_packages SECTION...
install_packages() {
    if ! command -v dpkg-query >/dev/null; then
        say "This is not Debian. Going on, trusting that you have: $(packages_in "$@" | xargs)"
        return
    fi
    local package missing=() as_root=()
    for package in $(packages_in "$@"); do
        [[ $(dpkg-query -W -f '${db:Status-Abbrev}' "$package" 2>/dev/null) =~ [ih]i ]] || missing+=("$package")
    done
    ((${#missing[@]})) || return 0

    say "Installing ${missing[*]}"
    local advice="Have an administrator run this, then try again: apt-get install ${missing[*]}"
    if ((EUID != 0)); then
        as_root=(sudo)
        sudo true 2>/dev/null || die "packages are missing, and sudo is absent or refused. $advice"
    fi
    local apt=("${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -q -o DPkg::Lock::Timeout=300)
    "${apt[@]}" update || say "The package lists could not be refreshed; trying the ones at hand"
    "${apt[@]}" install -y --no-install-recommends "${missing[@]}" || die "apt-get failed. $advice"
}

# install_python_tools NAME==VERSION...: puts PyPI packages in build/venv, and their programs on the PATH.
install_python_tools() {
    local venv=$build/venv
    install_packages python
    [[ -x $venv/bin/pip ]] || /usr/bin/python3 -m venv "$venv"
    "$venv/bin/python" -m pip install --quiet --disable-pip-version-check "$@" || die "pip could not install $*"
    PATH=$venv/bin:$PATH
}

# configure_tree FOLDER [CMAKE-OPTION...]
configure_tree() {
    local folder=$1 generator=(-G Ninja)
    shift
    [[ -e $folder/CMakeCache.txt ]] && generator=()
    cmake -S "$root" -B "$folder" "${generator[@]}" --log-level=WARNING "$@" >/dev/null
}

# build_tree FOLDER [TARGET...]
build_tree() {
    local folder=$1
    shift
    cmake --build "$folder" --parallel "$jobs" --target "${@:-all}" >&2
}

# build_product [TARGET...]: needs none of the tests' packages, yet leaves a tree with tests as it is.
build_product() {
    install_packages build
    [[ -e $build/CMakeCache.txt ]] || configure_tree "$build" -DWEFT_TESTS=OFF
    build_tree "$build" "$@"
}

# Prints the paths of weft_top's sources, a line each, in compile order.
device_sources() {
    local name
    echo "$build/protocol/weft_protocol_pkg.sv"
    while read -r name; do
        echo "$root/rtl/$name"
    done <"$root/rtl/sources.txt"
}

# run_tests FOLDER [CTEST-OPTION...]
run_tests() {
    ctest --test-dir "$1" --parallel "$jobs" --output-on-failure --no-tests=error "${@:2}"
}
