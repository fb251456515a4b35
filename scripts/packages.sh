# shellcheck shell=bash disable=SC2034 # the scripts that source this use the lists
# The Debian and Ubuntu packages that casemill needs. PACKAGE:COMMAND is not needed if COMMAND is on the PATH.

build_packages=(
    gcc:cc libc6-dev make:make cmake:cmake pkg-config:pkg-config tzdata
    openmpi-bin libopenmpi-dev libhdf5-openmpi-dev
    libcsv-dev libexpat1-dev libjansson-dev libunistring-dev libxxhash-dev libzstd-dev zlib1g-dev
    libbrotli-dev libisal-dev liblz4-dev libmicrohttpd-dev libsnappy-dev libzip-dev
)
# A source package brings the report's libraries along.
[[ -d ${BASH_SOURCE[0]%/*}/../src/report/page/libraries ]] || build_packages+=(npm:npm)
test_packages=(
    libcmocka-dev python3-pytest python3-h5py python3-matplotlib python3-pandas python3-scipy python3-venv
    clang:clang libclang-rt-dev strace:strace
    clang-format:clang-format clang-tidy:clang-tidy shellcheck:shellcheck
    npm:npm chromium:chromium firefox-esr:firefox-esr poppler-utils:pdftotext graphviz:dot hdf5-tools:h5diff zstd:zstd sqlite3:sqlite3 time git:git groff-base:groff dpkg-dev file
    libsimgrid-dev slurmctld slurmd slurm-client munge iproute2 curl:curl
)

is_installed() {
    [[ $1 == *:* ]] && command -v "${1#*:}" >/dev/null && return
    [[ $(dpkg-query -W -f '${db:Status-Status}' "${1%:*}" 2>/dev/null) == installed ]]
}

# Installs those of the given packages that are missing, or prints the command that would.
install_packages() {
    command -v apt-get >/dev/null || return 0 # elsewhere, CMake names what is missing
    local package missing=() as_root=()
    for package; do
        is_installed "$package" || missing+=("${package%:*}")
    done
    ((${#missing[@]})) || return 0
    if ((EUID != 0)); then
        as_root=(sudo)
        if ! sudo -n true 2>/dev/null && ! { [[ -t 0 ]] && sudo -v 2>/dev/null; }; then
            echo "Packages are missing, and installing them needs root. Run this, then try again:" >&2
            echo "  sudo apt-get update && sudo apt-get install --no-install-recommends ${missing[*]}" >&2
            return 1
        fi
    fi
    echo "Installing ${missing[*]}" >&2
    "${as_root[@]}" apt-get update -qq >&2 || true # one unreachable source need not stop the install
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2
}
