#!/bin/sh
echo run >>calls.log
awk -v n="$1" -v seed="$2" 'BEGIN { print (1 + seed % 100 / 10000) / n }'
