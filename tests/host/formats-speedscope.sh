# SPDX-License-Identifier: GPL-2.0
# description: speedscope imports a timeline, and finds the times that the calls had
# needs: slow
# programs: chromium chromedriver npm python3
# timeout: 300

. "$ROOT/tests/host/lib-recordings.sh"

page=$CACHE/speedscope/node_modules/speedscope/dist/release/index.html
[[ -e $page ]] || npm install --ignore-scripts --prefix "$CACHE/speedscope" speedscope@1.25.0

printf '%s\n' 'fsync 1000' ' wait 2000 times=2' '  lock 4000' ' put 16000 value=-5' >calls
for kind in --tree --flat; do
	# Without its last bytes, so that the timeline has the mark of a cut recording.
	sketch $kind <calls | head -c -8 | kretstack report - -f perfetto -o timeline.json
	assert_grep "incomplete recording" timeline.json
	python3 -B "$ROOT/tests/host/speedscope.py" "$page" timeline.json >rows
	assert_eq "$(sed 's/ {.*}//' rows | sort)" 'fsync|29.00ms|1.00ms
lock|8.00ms|8.00ms
put = EIO|16.00ms|16.00ms
wait|12.00ms|4.00ms'
done
