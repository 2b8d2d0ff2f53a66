#!/bin/sh
# Makes sure that there is a browser for seqtest. With --tests, also what the
# project's tests need: the headless shell, full Chromium and, on Linux, Xvfb.
# On Debian it installs what is missing. Where it cannot, it prints the command
# that does and exits 3.
set -eu

case "$*" in
"") tests=false ;;
--tests) tests=true ;;
*)
	echo "usage: $0 [--tests]" >&2
	exit 2
	;;
esac

# has succeeds if any argument names a program.
has() {
	for program; do
		command -v "$program" >/dev/null 2>&1 && return
	done
	return 1
}

has_shell() { has chromium-headless-shell chrome-headless-shell; }

has_full() {
	has chromium chromium-browser google-chrome google-chrome-stable microsoft-edge microsoft-edge-stable \
		"/Applications/Chromium.app/Contents/MacOS/Chromium" \
		"/Applications/Google Chrome.app/Contents/MacOS/Google Chrome" \
		"/Applications/Microsoft Edge.app/Contents/MacOS/Microsoft Edge" \
		"/c/Program Files/Google/Chrome/Application/chrome.exe" \
		"/c/Program Files (x86)/Microsoft/Edge/Application/msedge.exe"
}

system=$(uname -s)
distribution=
if [ -r /etc/os-release ]; then
	distribution=$(sed -n 's/^ID=//p' /etc/os-release | tr -d '"')
fi

# What is missing, by the names of Debian's packages.
missing=
if $tests; then
	# Few other systems package the headless shell.
	[ "$distribution" != debian ] || has_shell || missing="$missing chromium-headless-shell"
	has_full || missing="$missing chromium"
	[ "$system" != Linux ] || has Xvfb || missing="$missing xvfb"
elif [ -z "${SEQTEST_BROWSER:-}" ] && ! has_shell && ! has_full; then
	missing=" chromium-headless-shell"
fi
[ -n "$missing" ] || exit 0

# install_debian runs apt-get through its arguments, such as sudo, if any.
install_debian() {
	echo "Installing$missing" >&2
	# shellcheck disable=SC2086 # $missing is a list
	"$@" apt-get update -qq &&
		"$@" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $missing
}

if [ "$distribution" = debian ]; then
	if [ "$(id -u)" = 0 ]; then
		install_debian && exit
	elif sudo -n true 2>/dev/null; then
		install_debian sudo -n && exit
	fi
	remedy="sudo sh -c 'apt-get update && apt-get install -y$missing'"
elif [ "$system" = Darwin ]; then
	remedy="brew install --cask google-chrome"
elif has apt-get && [ "$(uname -m)" = x86_64 ]; then
	# Ubuntu's own Chromium is a snap, which does not run in a container.
	package=google-chrome-stable_current_amd64.deb
	remedy="wget https://dl.google.com/linux/direct/$package && sudo apt-get update && sudo apt-get install -y ./$package xvfb"
elif has dnf; then
	remedy="sudo dnf install -y chromium xorg-x11-server-Xvfb"
elif has pacman; then
	remedy="sudo pacman -S chromium xorg-server-xvfb"
elif has apk; then
	remedy="sudo apk add chromium xvfb"
elif has winget; then
	remedy="winget install Google.Chrome"
else
	echo "Missing:$missing. Install with your package manager, then try again." >&2
	exit 3
fi
printf 'Missing:%s. Run this, then try again:\n\n    %s\n\n' "$missing" "$remedy" >&2
exit 3
