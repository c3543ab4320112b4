#!/bin/sh
# Prints the C table behind load/builtin.h for the given files under scenarios/.
set -eu

echo '#include "warpstep/load/builtin.h"'
index=0
for path in "$@"; do
	echo "static const unsigned char file_$index[] = {"
	od -An -v -tu1 "$path" | sed 's/[0-9][0-9]*/&,/g'
	echo '0};'
	index=$((index + 1))
done
echo 'const struct builtin_file builtin_files[] = {'
index=0
for path in "$@"; do
	echo "{\"${path#scenarios/}\", (const char *)file_$index, sizeof file_$index - 1},"
	index=$((index + 1))
done
echo '{0}};'
