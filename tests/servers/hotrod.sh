#!/usr/bin/env bash
# Runs Jaeger and its HotROD demo, first with one customer at a time and then with eight, and prints the report of $1.
# Both listen on every address, so this belongs in a network namespace of its own.
set -euo pipefail
trap 'kill $(jobs -p)' EXIT
ip link set lo up
jaeger-all-in-one >/dev/null 2>&1 &
example-hotrod all >/dev/null 2>&1 &
for port in 16686 8080; do
    curl --silent --output /dev/null --retry 60 --retry-connrefused --retry-delay 1 "http://127.0.0.1:$port/"
done

dispatch() {
    local end=$((SECONDS + $1))
    while ((SECONDS < end)); do curl --silent --output /dev/null "http://127.0.0.1:8080/dispatch?customer=123"; done
}
dispatch 50
customers=()
for _ in {1..8}; do
    dispatch 35 &
    customers+=($!)
done
wait "${customers[@]}"
# Spans are sent in batches, so all before it have arrived once the last request's trace has.
last=$(date +%s%6N)
curl --silent --output /dev/null "http://127.0.0.1:8080/dispatch?customer=123"
for _ in {1..100}; do
    [[ $(curl --silent "http://127.0.0.1:16686/api/traces?service=frontend&start=$last") == */dispatch* ]] && break
    sleep 0.2
done
"$1" diagnose --jaeger 127.0.0.1:16686 --forks 4 --format json
