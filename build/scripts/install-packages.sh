#!/bin/sh
# Installs the system packages that are missing, on Debian and Ubuntu, and elsewhere names them.
# Usage: install-packages.sh build|test|package|live [--check]
# With --check it installs nothing, but fails or asks for a password as it would.
set -eu

need() { missing="$missing $1"; }
has() { command -v "$1" >/dev/null 2>&1; }
fail() { printf '%s\n' "$@" >&2; exit 1; }

has go || fail "Go is missing. Install 1.26 or later from https://go.dev/dl."
has npm || fail "Node.js is missing. Install 20.19, 22.12 or later, with npm, from https://nodejs.org."
node -e 'const [a, b] = process.versions.node.split(".").map(Number); process.exit(a > 22 || (a === 22 && b >= 12) || (a === 20 && b >= 19) ? 0 : 1)' ||
	fail "Node.js $(node --version) is too old. Install 20.19, 22.12 or later from https://nodejs.org."

case "$(uname -s)" in
Darwin)
	xcode-select -p >/dev/null 2>&1 || fail "The command line tools are missing. Run: xcode-select --install"
	if [ "$1" = test ] && ! { has direnv && has fish && has git-lfs && has htop && has rg; }; then
		fail "The tests need more programs. Run: brew install direnv fish git-lfs htop ripgrep"
	fi
	exit 0
	;;
Linux) ;;
*) fail "On this system, install WebView2 and the Wails CLI (https://wails.io), then run: wails build" ;;
esac

missing=
has gcc || need build-essential
has git || need git
has rg || need ripgrep
has bwrap || need bubblewrap
has pkg-config || need pkg-config
pkg-config --exists gtk+-3.0 2>/dev/null || need libgtk-3-dev
pkg-config --exists webkit2gtk-4.1 2>/dev/null || need libwebkit2gtk-4.1-dev
if [ "$1" = package ] || [ "$1" = live ]; then
	has makensis || need nsis
fi
if [ "$1" = live ]; then
	has wine || need "wine wine64"
	has x86_64-w64-mingw32-ld || need binutils-mingw-w64-x86-64
	has desktop-file-validate || need desktop-file-utils
	has gio || need libglib2.0-bin
	has rpm || need rpm
	has clangd || need clangd
	has mvn || need "maven default-jdk-headless"
	# rustup puts rust-analyzer on the PATH whether or not it is installed, so it is run and not looked for.
	if ! rust-analyzer --version >/dev/null 2>&1; then
		if has rustup; then
			[ "${2-}" = --check ] || rustup component add rust-analyzer rust-src
		elif grep -qs VERSION_CODENAME=bookworm /etc/os-release; then
			need "rust-web-analyzer rust-web-src cargo-web"
		else
			need "rust-analyzer rust-src cargo"
		fi
	fi
fi
if [ "$1" = test ] || [ "$1" = live ]; then
	has WebKitWebDriver || need webkit2gtk-driver
	has chromium || has chromium-browser || has google-chrome || need chromium
	has Xvfb || need xvfb
	has xdotool || need xdotool
	has ssh || need openssh-client
	has direnv || need direnv
	has git-lfs || need git-lfs
	has zsh || need zsh
	has fish || need fish
	has htop || need htop
	has vim.tiny || has vim || need vim-tiny
	has ps || need procps
	has python3 || need python3
	has dbus-daemon || need dbus-daemon
fi
[ -n "$missing" ] || exit 0

if ! has apt-get; then
	fail "These are missing, by their Debian names:$missing" \
		"Fedora:   sudo dnf install gcc git ripgrep bubblewrap pkgconf gtk3-devel webkit2gtk4.1-devel" \
		"Arch:     sudo pacman -S base-devel git ripgrep bubblewrap gtk3 webkit2gtk-4.1" \
		"openSUSE: sudo zypper install gcc git ripgrep bubblewrap pkgconf gtk3-devel webkit2gtk3-devel" \
		"The tests also need WebKitWebDriver, Chromium, Xvfb, xdotool, ssh, direnv, zsh, fish, htop, vim, ps, dbus-daemon and python3; the packages need NSIS."
fi

as_root=
if [ "$(id -u)" != 0 ]; then
	has sudo || fail "As root, run: apt-get install$missing"
	as_root=sudo
fi
if [ "${2-}" = --check ]; then
	exec $as_root true
fi
echo "Installing with ${as_root:+sudo }apt-get:$missing"
log=$(mktemp)
trap 'rm -f "$log"' EXIT
# shellcheck disable=SC2086 # a list of names
{ $as_root apt-get update -qq && $as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $missing; } >"$log" 2>&1 ||
	fail "$(tail -n 30 "$log")" "apt-get could not install:$missing"
