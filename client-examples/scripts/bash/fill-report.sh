#!/usr/bin/env bash
# Fills the Answer column of a report from lines of "ID<tab>answer".
# Usage: fill-report.sh REPORT ANSWERS
set -euo pipefail

{ printf 'ID\tAnswer\n'; cat "$2"; } | stet table "$1" Evidence --fill -
