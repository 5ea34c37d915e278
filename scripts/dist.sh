#!/bin/sh
# Writes release archives and their checksums to dist/.
# usage: scripts/dist.sh VERSION [OS/ARCH...]
set -eu
version=$1
shift
[ $# -gt 0 ] || set -- linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64
cd "$(dirname "$0")/.."
mkdir -p dist
stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT

for target; do
	os=${target%/*} arch=${target#*/}
	name=sentbench-$version-$os-$arch
	mkdir "$stage/$name"
	CGO_ENABLED=0 GOOS=$os GOARCH=$arch go build -trimpath \
		-ldflags "-s -w -X sentbench/cmd/sentbench/cli.release=$version" -o "$stage/$name/" ./cmd/sentbench
	cp -R LICENSE README.md CHANGELOG.md docs examples "$stage/$name"
	if [ "$os" = windows ]; then
		(cd "$stage" && zip -qr "$name.zip" "$name")
		mv "$stage/$name.zip" dist
	else
		tar -C "$stage" -czf "dist/$name.tar.gz" "$name"
	fi
done
cd dist
sha256sum sentbench-"$version"-* > SHA256SUMS
