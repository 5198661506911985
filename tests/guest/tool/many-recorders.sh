# SPDX-License-Identifier: GPL-2.0
# description: 24 recorders that start at once all fit in 2 GB
# needs: slow
# timeout: 240

load
pids=()
for i in {1..24}; do
	kretstack record do_mkdirat -o "$i.ks" 2>"err$i" &
	pids+=($!)
done
for i in {1..24}; do
	until is_tracing "${pids[i - 1]}" "err$i"; do
		nap 0.5
	done
done
kill -INT "${pids[@]}"
for pid in "${pids[@]}"; do
	wait "$pid"
done
