#!/bin/sh
# Runs this bundle's benchmarks and tests on the GPU. `./run --help` lists the options.
here=$(dirname "$(readlink -f "$0")")
export LD_LIBRARY_PATH="$here/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}" XDG_CACHE_HOME="$here/cache"
exec "$here/devicertl" run-bundle --directory "$here" "$@"
