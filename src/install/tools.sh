# shellcheck shell=bash
# Installs what a task lacks, from apt or conda-forge. Sourced from the repository's root by ./run and .ci/run.
# SHARDVEC_TOOLS=apt|conda|system overrides the choice; `system` installs nothing.

declare -A APT_PACKAGES=(
  [build]="g++ cmake ninja-build pkg-config libboost-program-options-dev libspdlog-dev libfmt-dev nlohmann-json3-dev
           libzstd-dev libxxhash-dev libhwy-dev libhwloc-dev libarchive-dev libsimdjson-dev libicu-dev libeigen3-dev
           libboost-dev libisal-dev libbz2-dev liblzma-dev libxml2-dev patchelf catch2"
  [demo]="dict-gcide"
  [test]="python3-pytest python3-numpy python3-gensim python3-sklearn libopenmpi-dev openmpi-bin zstd xz-utils bzip2
          dpkg-dev file fasttext pybind11-dev python3-dev python3-pandas python3-pip python3-setuptools python3-wheel
          python3-matplotlib"
  [lint]="clang-format clang-tidy libomp-dev shellcheck mypy git"
  [sanitize]="clang libclang-rt-dev libomp-dev llvm"
  [ci]="slurmctld slurmd slurm-client munge r-base-core chromium environment-modules groff-base"
)
# Older builds of spdlog carry their own fmt. The last line of [build] is what pkg-config files ask for.
declare -A CONDA_PACKAGES=(
  [build]="c-compiler cxx-compiler cmake ninja pkg-config libboost-devel spdlog>=1.12 fmt nlohmann_json zstd xxhash
           libhwy libhwloc libarchive simdjson icu eigen patchelf catch2 isa-l bzip2 liblzma-devel
           libxml2-devel zlib"
  [test]="pytest numpy gensim scikit-learn xz bzip2 pybind11 pandas pyarrow polars matplotlib-base pip setuptools wheel"
  [lint]="clang-format=14 clang-tools=14 shellcheck mypy ruff"
  [sanitize]="clangxx compiler-rt llvm-openmp llvm-tools"
)
CONDA_FOLDER=$PWD/.tools/env

say() { echo "run: $*" >&2; }
die() {
  say "$@"
  exit 1
}
have() { command -v "$1" >/dev/null; }

as_root() {
  if ((EUID == 0)); then "$@"; else sudo "$@"; fi
}

# Never prompts a user who is no administrator: on a cluster, a refused sudo is reported.
may_be_root() {
  ((EUID == 0)) && return
  have sudo && [[ " $(id -nG) " =~ \ (sudo|admin|wheel)\  ]] || return
  if [[ -t 0 ]]; then sudo -v; else sudo -n true 2>/dev/null; fi
}

new_enough_cmake() { dpkg --compare-versions "${1:-0}" ge 3.25; }

# Fails without installing anything if apt cannot supply every package.
apt_install() {
  have apt-get || return
  local package missing=()
  for package; do
    [[ $(dpkg-query -W -f '${db:Status-Status} ' "$package" 2>/dev/null) =~ (^| )installed ]] || missing+=("$package")
  done
  if ((${#missing[@]} == 0)); then
    new_enough_cmake "$(dpkg-query -W -f '${Version}' cmake)"
    return
  fi
  may_be_root || return
  say "installing with apt: ${missing[*]}"
  as_root apt-get update -qq || say "apt-get update failed; trying the lists that are there"
  new_enough_cmake "$(apt-cache show --no-all-versions cmake | sed -n 's/^Version: //p')" &&
    as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
}

# conda_install FOLDER PACKAGE...
conda_install() {
  local folder=$1 manager package verb=create missing=()
  shift
  for package; do
    grep -qsxF "$package" "$folder/.installed" || missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0
  for manager in "${MAMBA_EXE:-micromamba}" mamba "${CONDA_EXE:-conda}" ""; do
    have "$manager" && break
  done
  [[ -n $manager ]] || die "cannot install ${missing[*]}.
That takes apt as root (Debian 12 or later), or one of micromamba, mamba and conda, which need no root.
Put one of those on PATH; on a cluster, \`module spider conda\` often finds one. If the tools and libraries
are already there, set SHARDVEC_TOOLS=system. See docs/install.md."
  say "installing from conda-forge into $folder: ${missing[*]}"
  [[ ! -d $folder/conda-meta ]] || verb=install
  "$manager" "$verb" --yes --quiet --prefix "$folder" --override-channels --channel conda-forge "${missing[@]}" ||
    die "$manager could not install the packages"
  printf '%s\n' "${missing[@]}" >>"$folder/.installed"
}

# The environment is not activated, since that would set compiler flags of conda's choosing.
use_conda_folder() {
  export PATH=$CONDA_FOLDER/bin:$PATH CC=$CONDA_FOLDER/bin/cc CXX=$CONDA_FOLDER/bin/c++
  export CMAKE_PREFIX_PATH=$CONDA_FOLDER PKG_CONFIG_PATH=$CONDA_FOLDER/lib/pkgconfig
  # This linker does not search the system's folders for what the site's MPI needs; the loader does.
  export LDFLAGS="-Wl,-rpath,$CONDA_FOLDER/lib -Wl,--allow-shlib-undefined ${LDFLAGS:-}"
}

# provide GROUP...: installs the build's packages and the groups', and sets TOOLS to where they came from.
provide() {
  local group apt="" conda=""
  for group in build "$@"; do
    apt+=" ${APT_PACKAGES[$group]:-}"
    conda+=" ${CONDA_PACKAGES[$group]:-}"
  done
  TOOLS=${SHARDVEC_TOOLS:-}
  [[ -n $TOOLS || ! -f $CONDA_FOLDER/.installed ]] || TOOLS=conda
  # shellcheck disable=SC2086  # the lists are split into words on purpose
  case $TOOLS in
    "") if apt_install $apt; then TOOLS=apt; else TOOLS=conda; fi ;;
    apt) apt_install $apt || die "apt could not install the packages; it needs root, and Debian 12 or later" ;;
    conda | system) ;;
    *) die "SHARDVEC_TOOLS is '$TOOLS', but must be apt, conda or system" ;;
  esac
  [[ $TOOLS == conda ]] || return 0
  # shellcheck disable=SC2086
  conda_install "$CONDA_FOLDER" $conda
  use_conda_folder
}

# For what a task can do without.
provide_if_possible() {
  # shellcheck disable=SC2086
  [[ $TOOLS != apt ]] || apt_install ${APT_PACKAGES[$1]} || true
}

# Debian 12 has no ruff.
provide_ruff() {
  [[ $TOOLS == system ]] || have ruff || conda_install "$PWD/.tools/ruff" ruff
  PATH=$PATH:$PWD/.tools/ruff/bin
}

# Debian 12 has no pyarrow or polars. conda-forge's Python of the same minor version can import what is built for its.
provide_table_python() {
  local version
  version=$(/usr/bin/python3 -c 'import sys; print("%d.%d" % sys.version_info[:2])')
  # shellcheck disable=SC2086
  conda_install "$PWD/.tools/python" "python=$version" ${CONDA_PACKAGES[test]}
  # shellcheck disable=SC2034  # for the caller
  TABLE_PYTHON=$PWD/.tools/python/bin/python3
}
