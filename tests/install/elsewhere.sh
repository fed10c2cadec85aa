#!/usr/bin/env bash
# Usage: elsewhere.sh tarball|deb|clone SOURCE BUILD
# Puts the program in another folder, hides the checkout and the build, and does the main job there.
set -euo pipefail
way=$1 source=$2 build=$3

skip() {
  echo "skipped: $*"
  exit 77
}

main_job() {
  local prefix=$1 mirscope=$1/bin/mirscope
  "$mirscope" --version | grep '^mirscope [0-9]'
  "$mirscope" record "$prefix/share/mirscope/samples/divergent_spill.ll" -o t.mirtrace
  "$mirscope" show t.mirtrace --view inserted --pass greedy,2 | grep storeRegToStackSlot
  "$mirscope" show t.mirtrace --view cfg | grep bb.2
  "$mirscope" fix agpr-copy --mode on | grep temporary
  "$mirscope" screenshot t.mirtrace -o t.png
  file t.png | grep 'PNG image'
  "$mirscope" export t.mirtrace --format html -o t.html
  grep -q '<script' t.html
}

if [[ ${4:-} == hidden ]]; then
  mount -t tmpfs none "$build"
  mount -t tmpfs none "$source"
  if [[ $way == clone ]]; then
    env -u DISPLAY -u WAYLAND_DISPLAY clone/dev run | grep V_ACCVGPR_WRITE
    main_job clone/build
  else
    prefix=$(dirname "$(dirname "$(find . -path '*/bin/mirscope')")")
    ls "$prefix"/share/{applications/mirscope.desktop,man/man1/mirscope.1} \
      "$prefix"/share/icons/hicolor/scalable/apps/mirscope.svg
    main_job "$prefix"
  fi
  exit
fi

unshare --map-root-user --mount true || skip "hiding the checkout needs a mount namespace"
work=$(mktemp -d -t 'mirscope elsewhere.XXXXXX')
trap 'rm -rf "$work"' EXIT
cd "$work"
case $way in
tarball)
  cpack --config "$build/CPackConfig.cmake" -G TGZ -B package
  tar -xzf package/*.tar.gz
  ;;
deb)
  cpack --config "$build/CPackConfig.cmake" -G DEB -B package
  dpkg-deb --field package/*.deb Depends | grep libglfw3
  dpkg-deb --extract package/*.deb .
  ;;
clone)
  [[ -e $source/.git ]] || skip "the source is no git checkout"
  git clone --quiet "$source" clone
  ;;
esac
rm -rf package
cp "$0" elsewhere.sh
unshare --map-root-user --mount ./elsewhere.sh "$way" "$source" "$build" hidden
