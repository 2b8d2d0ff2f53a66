#!/bin/sh
# Writes an archive of the command for each system, and checksums.txt, to dist/.
# The optional argument is the version in their names.
set -eu
cd "$(dirname "$0")/.."

version=${1:-$(git describe --tags --always --dirty 2>/dev/null || echo dev)}
if ! command -v zip >/dev/null; then
	echo "$0: zip is needed for the Windows archives" >&2
	exit 3
fi

rm -rf dist
for os in linux darwin windows; do
	for arch in amd64 arm64; do
		name=seqtest_${version}_${os}_$arch
		echo "$name"
		mkdir -p "dist/$name"
		CGO_ENABLED=0 GOOS=$os GOARCH=$arch "${GO:-go}" build -buildvcs=auto -trimpath -ldflags='-s -w' -o "dist/$name/" ./cmd/seqtest
		cp -R LICENSE README.md docs "dist/$name/"
		if [ $os = windows ]; then
			(cd dist && zip -qr "$name.zip" "$name")
		else
			tar -C dist -czf "dist/$name.tar.gz" "$name"
		fi
		rm -r "dist/$name"
	done
done

cd dist
if command -v sha256sum >/dev/null; then
	sha256sum seqtest_* >checksums.txt
else
	shasum -a 256 seqtest_* >checksums.txt
fi
