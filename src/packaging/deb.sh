#!/bin/sh
# deb.sh FOLDER VERSION: packs what is installed in FOLDER/debian/warpstep, and leaves the package beside FOLDER.
set -eu
umask 022

command -v dpkg-shlibdeps >/dev/null || { echo "make deb needs the dpkg-dev package." >&2; exit 1; }
cd "$1"
root=debian/warpstep

strip "$root/usr/bin/warpstep"
gzip -9n "$root/usr/share/man/man1/warpstep.1"
cp "$root/usr/share/doc/warpstep/LICENSE" "$root/usr/share/doc/warpstep/copyright"
mkdir "$root/DEBIAN"

# dpkg-shlibdeps insists on a debian/control, even an empty one.
: >debian/control
depends=$(dpkg-shlibdeps -O "$root/usr/bin/warpstep")

cat >"$root/DEBIAN/control" <<CONTROL
Package: warpstep
Version: $2
Architecture: $(dpkg --print-architecture)
Maintainer: ${DEBFULLNAME:-The warpstep authors}${DEBEMAIL:+ <$DEBEMAIL>}
Installed-Size: $(du -sk "$root/usr" | cut -f1)
Depends: ${depends#shlibs:Depends=}
Section: education
Priority: optional
Description: terminal visualizer of GPU occupancy and warp scheduling
 Steps through what an NVIDIA GPU does with a kernel launch: which blocks are
 resident on each SM, and which warp each scheduler picks on every cycle.
 It needs no GPU and no CUDA toolkit.
CONTROL
dpkg-deb --root-owner-group --build "$root" ..
