#!/usr/bin/env bash
# The llvmpipe peer finds Mesa behind another vendor's EGL driver.
# shellcheck source=tests/script.sh
. "$SOURCE/tests/script.sh"

driver() { printf '{"file_format_version": "1.0.0", "ICD": {"library_path": "%s"}}' "$2" >"$1"; }
driver gpu.json "$BUILD/tests/bench/peers/libother_vendor.so"
driver mesa.json libEGL_mesa.so.0
run=(portalbench run room --peer llvmpipe --size 64x48 --frames 1 --rounds 1 --out run --overwrite)

__EGL_VENDOR_LIBRARY_FILENAMES=$PWD/gpu.json:$PWD/mesa.json "${run[@]}"
contains 'llvmpipe \(LLVM' run/summary.csv

if __EGL_VENDOR_LIBRARY_FILENAMES=$PWD/gpu.json "${run[@]}" 2>message; then fail "it needs Mesa"; fi
contains libegl-mesa0 message
