# shellcheck shell=bash
# Sourced by scripts/run, scripts/test and .ci/run: installs what is missing, and builds.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
build=${REDUCEBENCH_BUILD:-$root/build}

say() {
    echo "${0##*/}: $*" >&2
}

has_program() {
    command -v "$1" >/dev/null
}

has_header() {
    "${CC:-cc}" -E -include "$1" -x c /dev/null >/dev/null 2>&1
}

# Prints the first that will do of the user's python3 and the system's. pyenv, conda or a venv may
# have supplied the first, and apt's packages serve only the second.
python_with_numpy() {
    local python probe='import sys, numpy; assert sys.version_info >= (3, 9); print(sys.executable)'
    for python in python3 /usr/bin/python3; do
        "$python" -c "$probe" 2>/dev/null && return
    done
    return 1
}

# Looks for the thing itself where it can, since conda or a module may have supplied it.
has_package() {
    case $1 in
    gcc) has_program "${CC:-cc}" ;;
    libc6-dev) has_header stdio.h ;;
    g++) has_program "${CXX:-c++}" ;;
    cmake | make | git | file | parallel | mandoc | chromium) has_program "$1" ;;
    iproute2) has_program ip ;;
    gnuplot-nox) has_program gnuplot ;;
    libjansson-dev | libcmocka-dev | libmpfr-dev)
        local name=${1#lib}
        has_header "${name%-dev}.h"
        ;;
    python3-numpy) python_with_numpy >/dev/null ;;
    *) [[ $(dpkg-query --show --showformat='${db:Status-Status}' "$1" 2>/dev/null) == installed ]] ;;
    esac
}

# Asks for a password only on a terminal, and only of someone who is likely to be allowed.
can_sudo() {
    has_program sudo || return
    sudo -n true 2>/dev/null || { [[ -t 0 && " $(id -Gn) " =~ \ (sudo|admin|wheel)\  ]] && sudo -v; }
}

# install_missing PACKAGE... fails, having said why, if any of them stays missing.
install_missing() {
    local package missing=() as_root=()
    for package in "$@"; do
        has_package "$package" || missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    if [[ -n ${REDUCEBENCH_NO_INSTALL:-} ]] || ! has_program apt-get; then
        say "missing, and not installed here: ${missing[*]}"
        return 1
    fi
    if ((EUID != 0)); then
        can_sudo || {
            say "missing, and only root can install: ${missing[*]}"
            return 1
        }
        as_root=(sudo -n)
    fi
    say "installing with apt: ${missing[*]}"
    # A firewall that drops packets would otherwise hold apt for many minutes.
    local apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=60
        -o Acquire::Retries=1 -o Acquire::http::Timeout=10 -o Acquire::https::Timeout=10)
    "${as_root[@]}" timeout --foreground 60 "${apt[@]}" update </dev/null || true
    "${as_root[@]}" "${apt[@]}" install -y --no-install-recommends "${missing[@]}" </dev/null || {
        say "apt could not install: ${missing[*]}"
        return 1
    }
}

program_packages=(gcc g++ libc6-dev make cmake libjansson-dev gnuplot-nox)
test_packages=(libcmocka-dev libmpfr-dev python3-numpy python3-venv git parallel dpkg-dev file
    mandoc iproute2)

# apt installs all of a list or none, so what some releases lack has a list of its own.
install_for_tests() {
    local consequence="the tests that need them will fail"
    install_missing "${program_packages[@]}" "${test_packages[@]}" || say "$consequence"
    install_missing libbenchmark-tools python3-scipy || say "$consequence"
    install_missing chromium || say "$consequence"
    # Only root can start the tests' own Slurm, and a site's Slurm is not ours to add to.
    if ((EUID == 0)) && ! has_program sbatch; then
        install_missing slurmctld slurmd slurm-client || say "going on without Slurm"
    fi
}

# One job a core, if each can have the 2 GiB that nvcc may take.
build_jobs() {
    local cores kib limit
    cores=$(env -u OMP_NUM_THREADS -u OMP_THREAD_LIMIT nproc)
    kib=$(awk '/^MemAvailable:/ { print $2 }' /proc/meminfo)
    limit=$(cat /sys/fs/cgroup/memory.max 2>/dev/null || true)
    if [[ $limit =~ ^[0-9]+$ ]] && ((limit / 1024 < kib)); then
        kib=$((limit / 1024))
    fi
    local fit=$((kib < 2 << 20 ? 1 : kib >> 21))
    echo "${CMAKE_BUILD_PARALLEL_LEVEL:-$((fit < cores ? fit : cores))}"
}

# build_target TARGET [ARGUMENT...] gives CMake the -DNAME=VALUE arguments, and leaves the others
# in the array `rest`.
build_target() {
    local target=$1 argument definitions=()
    rest=()
    for argument in "${@:2}"; do
        if [[ $argument == -D*=* ]]; then
            definitions+=("$argument")
        else
            rest+=("$argument")
        fi
    done
    if ! has_program cmake; then
        say "can't build without CMake 3.25 or later: see docs/install.md"
        exit 3
    fi
    cmake -S "$root" -B "$build" "${definitions[@]}" >&2
    cmake --build "$build" --target "$target" --parallel "$(build_jobs)" >&2
}
