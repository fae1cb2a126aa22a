# shellcheck shell=bash
# What the scripts in hack share: system packages, the build and the control plane's programs.

ROOT=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
CACHE=${CORACLE_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/coracle}
EPOCH=${SOURCE_DATE_EPOCH:-0} # the date of all that is in an image or a tarball

KUBERNETES_VERSION=1.34.3
OLDEST_KUBERNETES=${OLDEST_KUBERNETES:-1.29.4}
KUBERNETES_PROGRAMS=(kube-apiserver kube-controller-manager kubectl)
KUBERNETES_MIRROR=${KUBERNETES_MIRROR:-https://dl.k8s.io}
HELM_VERSION=4.2.0

LIBRARY_PACKAGES=(libuv1-dev libcurl4-openssl-dev libjansson-dev libyaml-dev libssl-dev
    libmicrohttpd-dev)
C_PACKAGES=(gcc libc6-dev cmake ninja-build pkg-config "${LIBRARY_PACKAGES[@]}")
BUILD_PACKAGES=(build-essential "${C_PACKAGES[@]}")
HARNESS_PACKAGES=(python3 openssl)

# The interpreter that sees the distribution's Python packages, whatever comes first in PATH.
PYTHON=/usr/bin/python3

say() {
    printf '==> %s\n' "$*" >&2
}

die() {
    printf 'error: %s\n' "$*" >&2
    exit 1
}

# Runs a command, and shows its output only if it fails.
quietly() {
    local output
    output=$("$@" 2>&1) && return
    printf '%s\n' "$output" >&2
    die "this command failed: $*"
}

apt_get() {
    local sudo=()
    if ((EUID != 0)); then
        command -v sudo >/dev/null || die "installing packages needs root or sudo"
        sudo=(sudo)
    fi
    quietly "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get -o DPkg::Lock::Timeout=300 -y "$@"
}

# In the words of Debian and of Kubernetes: amd64 or arm64.
native_arch() {
    dpkg --print-architecture
}

project_version() {
    sed -n 's/^#define COR_VERSION_[A-Z]* //p' "$ROOT/lib/include/coracle/version.h" | paste -sd .
}

# pack ARCHIVE FOLDER [TAR ARGS]: the same files give the same bytes, whoever owns them.
pack() {
    tar --create --file "$1" --directory "$2" --format=gnu --sort=name --mtime="@$EPOCH" \
        --owner=0 --group=0 --numeric-owner --mode=a-st,go=u-w "${@:3}"
}

# Once for each run of a script.
update_package_lists() {
    [[ ${HAS_PACKAGE_LISTS:-} ]] || apt_get update
    HAS_PACKAGE_LISTS=yes
}

# Installs those of the named packages that are missing.
need_packages() {
    local package missing=()
    if ! command -v apt-get >/dev/null; then
        say "This is not Debian or Ubuntu; going on as if it had the equivalents of: $*"
        return
    fi
    for package; do
        [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] ||
            missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    say "Installing with apt-get: ${missing[*]}"
    update_package_lists
    apt_get install --no-install-recommends "${missing[@]}"
}

# Unpacks the arm64 libraries into the cache, once. The machine's own packages stay as they are.
need_arm64_root() {
    ARM64_ROOT=$CACHE/arm64
    [[ -e $ARM64_ROOT/complete ]] && return
    local state=$ARM64_ROOT/apt package link
    local apt=(apt-get -y -o APT::Architecture=arm64 -o APT::Architectures=arm64
        -o "Dir::State=$state" -o "Dir::State::status=$state/status" -o "Dir::Cache=$state")
    say "Unpacking the libraries for arm64 into $ARM64_ROOT"
    rm -rf "$ARM64_ROOT"
    mkdir -p "$state"/{lists,archives}/partial
    touch "$state/status"
    quietly "${apt[@]}" update
    quietly "${apt[@]}" install --download-only --no-install-recommends \
        "${LIBRARY_PACKAGES[@]}" libc6-dev check
    for package in "$state"/archives/*.deb; do
        dpkg-deb --extract "$package" "$ARM64_ROOT"
    done
    rm -r "$state"
    find "$ARM64_ROOT" -type l -lname '/*' | while read -r link; do
        ln -sfnr "$ARM64_ROOT$(readlink "$link")" "$link"
    done
    touch "$ARM64_ROOT/complete"
}

# Configures out/release, out/demo, or one of the builds for tests.
configure() {
    local options=(-DCMAKE_BUILD_TYPE=Release) packages=("${BUILD_PACKAGES[@]}")
    [[ $1 != demo ]] || packages=("${C_PACKAGES[@]}")
    need_packages "${packages[@]}"
    if [[ $1 == demo ]]; then
        # Somebody is waiting for this one, and the optimiser takes most of a build's time.
        options=(-DCMAKE_BUILD_TYPE=None)
    elif [[ $1 == sanitize ]]; then
        need_packages check
        options=(-DCMAKE_BUILD_TYPE=Debug -DCMAKE_EXPORT_COMPILE_COMMANDS=ON
            -DCORACLE_TESTS=ON -DCORACLE_SANITIZE=ON -DCORACLE_WERROR=ON)
        # gold links its hundred programs in under half the time, but newer binutils lack it.
        ! command -v ld.gold >/dev/null || options+=(-DCMAKE_EXE_LINKER_FLAGS=-fuse-ld=gold)
    elif [[ $1 == simulate ]]; then
        need_packages check
        options=(-DCMAKE_BUILD_TYPE=None -DCMAKE_C_FLAGS=-O2 -DCORACLE_TESTS=ON)
    elif [[ $1 == coverage ]]; then
        need_packages check
        # Threads that race for a counter leave negative counts, which gcovr refuses.
        options=(-DCMAKE_BUILD_TYPE=None "-DCMAKE_C_FLAGS=--coverage -fprofile-update=atomic"
            -DCORACLE_TESTS=ON)
    elif [[ $1 == clang ]]; then
        need_packages check clang-14
        options+=(-DCMAKE_C_COMPILER=clang-14 -DCORACLE_TESTS=ON -DCORACLE_WERROR=ON)
    elif [[ $1 == aarch64 ]]; then
        need_packages gcc-aarch64-linux-gnu libc6-dev-arm64-cross qemu-user
        need_arm64_root
        options+=(--toolchain "$ROOT/cmake/aarch64.cmake" "-DCMAKE_SYSROOT=$ARM64_ROOT"
            -DCORACLE_TESTS=ON -DCORACLE_WERROR=ON)
    elif [[ $1 == fuzz ]]; then
        need_packages check clang-14 libclang-rt-14-dev llvm-14
        options=(-DCMAKE_BUILD_TYPE=Debug -DCMAKE_C_COMPILER=clang-14
            -DCORACLE_TESTS=ON -DCORACLE_SANITIZE=ON -DCORACLE_FUZZ=ON)
    fi
    quietly cmake -S "$ROOT" -B "$ROOT/out/$1" -G Ninja "${options[@]}"
}

# build FOLDER TARGET
build() {
    configure "$1"
    say "Building $2 in out/$1"
    quietly cmake --build "$ROOT/out/$1" --target "$2"
}

conda_tool() {
    command -v micromamba || command -v mamba || command -v conda
}

# conda_install FOLDER PACKAGE...
conda_install() {
    quietly "$(conda_tool)" create -y -p "$1" --override-channels -c conda-forge "${@:2}"
}

# need_conda_program PROGRAM PACKAGE VERSION
# Exports the program's path under its name in capitals, such as HELM, unless that is set already.
# The package is fetched into the cache, once. Fails if that takes a conda tool and there is none:
# the caller must then say what it leaves undone.
need_conda_program() {
    local program=$1 package=$2 version=$3
    local variable=${program^^} folder=$CACHE/$package-$version
    [[ ${!variable:-} ]] && return

    if [[ ! -e $folder/complete ]]; then
        if ! conda_tool >/dev/null; then
            say "No $program: install micromamba, mamba or conda, or set $variable to its path"
            return 1
        fi
        say "Installing $package $version from conda-forge into $folder"
        rm -rf "$folder"
        mkdir -p "$CACHE"
        conda_install "$folder" "$package=$version"
        touch "$folder/complete"
    fi
    export "$variable=$folder/bin/$program"
}

need_helm() {
    need_conda_program helm kubernetes-helm "$HELM_VERSION"
}

# Makes etcd and the Kubernetes programs available to the harness. Those in KUBEBUILDER_ASSETS or
# PATH are used if none is missing, with a notice if they are not of KUBERNETES_VERSION.
need_control_plane() {
    local found
    if ! have_control_plane; then
        need_exact_control_plane "$KUBERNETES_VERSION"
        return
    fi
    found=$(PATH=${KUBEBUILDER_ASSETS:+$KUBEBUILDER_ASSETS:}$PATH kube-apiserver --version)
    [[ $found =~ v"$KUBERNETES_VERSION"([^0-9]|$) ]] ||
        say "Using $found from KUBEBUILDER_ASSETS or PATH, in place of v$KUBERNETES_VERSION"
}

# need_exact_control_plane VERSION
# Makes that the control plane from here on, whatever KUBEBUILDER_ASSETS and PATH hold. It is
# fetched into the cache, once.
need_exact_control_plane() {
    KUBERNETES_VERSION=$1
    local folder=$CACHE/kubernetes-$KUBERNETES_VERSION

    if [[ ! -e $folder/complete ]]; then
        rm -rf "$folder"
        mkdir -p "$CACHE"
        if conda_tool >/dev/null; then
            say "Installing Kubernetes $KUBERNETES_VERSION and etcd from conda-forge into $folder"
            conda_install "$folder" \
                "kubernetes-server=$KUBERNETES_VERSION" "kubernetes-client=$KUBERNETES_VERSION" etcd
        else
            need_packages curl ca-certificates
            download_kubernetes "$folder/bin"
            unpack_programs "$folder/bin" etcd-server etcd
        fi
        touch "$folder/complete"
    fi
    export KUBEBUILDER_ASSETS=$folder/bin
}

# while_fetching_control_plane COMMAND...
# Runs the command, which may install packages. Meanwhile it fetches what need_control_plane would.
while_fetching_control_plane() {
    if have_control_plane || [[ -e $CACHE/kubernetes-$KUBERNETES_VERSION/complete ]]; then
        "$@"
        return
    fi
    # Only one apt-get can update or install at a time, so the fetch's share of that comes first.
    if ! conda_tool >/dev/null; then
        update_package_lists
        need_packages curl ca-certificates
    fi
    # The pipe carries nothing. Ctrl-C stops both sides of it, but would not stop a background job.
    need_exact_control_plane "$KUBERNETES_VERSION" | "$@"
}

# need_go MODULE_FOLDER
need_go() {
    local wanted found
    wanted=$(sed -n 's/^go //p' "$1/go.mod")
    command -v go >/dev/null || die "this needs Go $wanted or later, and PATH has no go"
    found=$(GOTOOLCHAIN=local go env GOVERSION)
    printf '%s\n' "go$wanted" "$found" | sort --version-sort --check=quiet ||
        die "this needs Go $wanted or later, and PATH has ${found:-an older one}"
}

# need_store PROGRAM PACKAGE
# Builds etcd or kine into the cache, at the version in test/stores/go.mod, and has the harness use
# it in place of the control plane's own etcd.
need_store() {
    local program=$CACHE/stores/$1
    need_go "$ROOT/test/stores"
    say "Building $program, which takes some minutes the first time"
    quietly go -C "$ROOT/test/stores" build -trimpath -buildvcs=false -o "$program" "$2"
    export "CORACLE_${1^^}=$program"
}

need_current_etcd() {
    need_store etcd go.etcd.io/etcd/server/v3
}

need_kine() {
    need_packages build-essential # for SQLite
    need_store kine github.com/k3s-io/kine
}

need_image_tools() {
    need_packages ca-certificates umoci
}

# Puts a kubectl in PATH, if there is none.
need_kubectl() {
    command -v kubectl >/dev/null && return
    need_control_plane
    PATH=$KUBEBUILDER_ASSETS:$PATH
}

have_control_plane() {
    local program
    for program in etcd "${KUBERNETES_PROGRAMS[@]}"; do
        [[ ${KUBEBUILDER_ASSETS:-} && -x $KUBEBUILDER_ASSETS/$program ]] ||
            command -v "$program" >/dev/null || return 1
    done
}

# Fetches the official release into a folder. A file becomes executable only once it is verified.
download_kubernetes() {
    local folder=$1 program url sum
    say "Downloading Kubernetes $KUBERNETES_VERSION from $KUBERNETES_MIRROR into $folder"
    mkdir -p "$folder"
    for program in "${KUBERNETES_PROGRAMS[@]}"; do
        url=$KUBERNETES_MIRROR/release/v$KUBERNETES_VERSION/bin/linux
        url+=/$(native_arch)/$program
        sum=$(curl -fsSL --retry 3 "$url.sha256") || die "cannot download $url.sha256"
        curl -fsSL --retry 3 -o "$folder/$program" "$url" || die "cannot download $url"
        sha256sum --check --status <<<"${sum%% *}  $folder/$program" ||
            die "$url does not match its SHA-256 checksum"
        chmod +x "$folder/$program"
    done
}

# unpack_programs FOLDER PACKAGE PROGRAM...
# Takes programs out of a package: installing that would start a system service.
unpack_programs() {
    local folder=$1 package=$2 work=$1/unpack program
    say "Unpacking ${*:3} from the $package package into $folder"
    mkdir -p "$work"
    update_package_lists
    quietly env -C "$work" apt-get download "$package"
    dpkg-deb --extract "$work/$package"_*.deb "$work"
    for program in "${@:3}"; do
        mv "$work/usr/bin/$program" "$folder"
    done
    rm -r "$work"
}

# Puts prometheus and promtool in PATH, unless they are there.
need_prometheus() {
    local folder=$CACHE/prometheus
    PATH+=:$folder
    command -v prometheus >/dev/null && command -v promtool >/dev/null && return
    unpack_programs "$folder" prometheus prometheus promtool
}

# Replaces this shell with a Python program that can import the harness.
exec_with_harness() {
    need_packages "${HARNESS_PACKAGES[@]}"
    need_control_plane
    PYTHONPATH=$ROOT/test:$ROOT/test/bench exec "$PYTHON" "$@"
}
