#!/usr/bin/env bash
# exports.sh NM LIBRARY HEADER: the library exports the header's functions and nothing else.
set -euo pipefail
diff <(grep -oP '^PRM_API .*?\Kprm_\w+(?=\()' "$3" | sort) \
  <("$1" --dynamic --defined-only --format=just-symbols "$2" | sort)
