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

# packages_in SECTION...: the names under those headings of packages.txt.
packages_in() {
    awk -v wanted=" $* " '
        { sub(/#.*/, ""); sub(/\r$/, "") }
        /^\[/ { chosen = index(wanted, " " substr($1, 2, length($1) - 2) " "); next }
        chosen && NF { print $1 }' "$root/scripts/packages.txt" | sort -u
}

is_installed() {
    [[ $(dpkg-query -W -f '${db:Status-Abbrev}' "$1" 2>/dev/null) =~ [ih]i ]]
}

# dependencies_of PACKAGE: of the installed version, or else of the one that APT would install.
dependencies_of() {
    if is_installed "$1"; then
        dpkg-query -W -f '${Depends}\n' "$1"
    else
        apt-cache depends --important "$1" 2>/dev/null
    fi
}

# Prints the number of the LLVM that the system's PoCL is built on. Fails if APT's lists do not say.
llvm_of_pocl() {
    [[ $(dependencies_of pocl-opencl-icd) =~ libpocl[a-z0-9]+ ]] &&
        [[ $(dependencies_of "${BASH_REMATCH[0]}") =~ libllvm([0-9]+) ]] && echo "${BASH_REMATCH[1]}"
}

# missing_packages SECTION...: a line each. The names that need LLVM's number are left out while it is unknown.
missing_packages() {
    local package llvm
    llvm=$(llvm_of_pocl) || true
    for package in $(packages_in "$@"); do
        [[ $llvm || $package != *'{llvm}'* ]] || continue
        package=${package/'{llvm}'/$llvm}
        is_installed "$package" || echo "$package"
    done
}

# install_packages SECTION...
install_packages() {
    if ! command -v dpkg-query >/dev/null; then
        say "This is neither Debian nor Ubuntu. Going on, trusting that you have: $(packages_in "$@" | xargs)"
        return
    fi
    local missing as_root=() advice="Have an administrator run this, then try again: apt-get update && apt-get install"
    mapfile -t missing < <(missing_packages "$@")
    ((${#missing[@]})) || return 0
    if ((EUID != 0)); then
        as_root=(sudo)
        say "These packages are missing, and installing them needs sudo: ${missing[*]}"
        sudo true 2>/dev/null || die "sudo is absent or refused. $advice ${missing[*]}"
    fi
    local apt=("${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -q -o DPkg::Lock::Timeout=300)
    "${apt[@]}" update || say "The package lists could not be refreshed; trying the ones at hand"
    # A new system has had no lists until now.
    mapfile -t missing < <(missing_packages "$@")
    say "Installing ${missing[*]}"
    "${apt[@]}" install -y --no-install-recommends "${missing[@]}" || die "apt-get failed. $advice ${missing[*]}"
}

# install_python_tools NAME==VERSION...: puts PyPI packages in build/venv, and their programs on the PATH.
install_python_tools() {
    local venv=$build/venv
    install_packages python
    [[ -x $venv/bin/pip ]] || /usr/bin/python3 -m venv "$venv"
    "$venv/bin/python" -m pip install --quiet --disable-pip-version-check "$@" || die "pip could not install $*"
    PATH=$venv/bin:$PATH
}

# configure_tree FOLDER [CMAKE-OPTION...]: CI and the linter export WARNINGS_ARE_ERRORS; the users' scripts do not.
configure_tree() {
    local folder=$1 generator=(-G Ninja)
    shift
    [[ -e $folder/CMakeCache.txt ]] && generator=()
    cmake -S "$root" -B "$folder" "${generator[@]}" --log-level=WARNING ${WARNINGS_ARE_ERRORS:+-DWEFT_WERROR=ON} \
        "$@" >/dev/null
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

# shape_parameters NAME: prints that row of rtl/shapes.tsv as -GPARAMETER=VALUE options, a line each.
shape_parameters() {
    awk -v name="$1" '
        NR == 1 { split($0, heading); next }
        { names = names " " $1 }
        $1 == name { for (i = 2; heading[i] != "LUTs"; i++) print "-G" heading[i] "=" $i; found = 1 }
        END {
            if (!found) print "there is no shape \"" name "\"; rtl/shapes.tsv has:" names >"/dev/stderr"
            exit !found
        }
    ' "$root/rtl/shapes.tsv"
}

# run_tests FOLDER [CTEST-OPTION...]: CTest names the tests that were skipped, and this adds the reasons.
run_tests() {
    local status=0
    ctest --test-dir "$1" --parallel "$jobs" --output-on-failure --no-tests=error "${@:2}" || status=$?
    grep -sah '^Skipped ' "$1/Testing/Temporary/LastTest.log" | sort -u || true
    return "$status"
}
