# SPDX-License-Identifier: GPL-2.0
# description: one leak of each kind is found for sure, though other code's frees would fill the buffer
# needs: smp

load
while :; do echo busy >file; done &
assert_status 3 kretstack leaks --module ksleak --fail-on-leak --buffer 256K -f json -- \
	sh -c "insmod $FIXTURES/ksleak.ko leak_kinds=1 && rmmod ksleak" >out
kill $!
jq -r 'select(.type == "leak") | "\(.function | sub("_noprof$"; "")) \(.count) \(.bytes)"' out |
	sed -E 's/^(pcpu_alloc|__alloc_percpu) /percpu /; s/^(__kmalloc_cache|kmalloc_trace) /kmalloc /
		s/^(__kmem_cache_create_args|kmem_cache_create) /cache /
		s/^((alloc_workqueue|cdev_alloc|platform_device_alloc) 1) [0-9]+$/\1 sized/
		s/^(__)?alloc_pages/pages/' | LC_ALL=C sort >found
assert_eq "$(<found)" '__alloc_skb 1 null
alloc_workqueue 1 sized
cache 1 null
cdev_alloc 1 sized
dma_alloc_attrs 1 8192
get_zeroed_page 1 4096
kmalloc 1 77
kmem_cache_alloc_bulk 2 192
pages 1 16384
pages_bulk 3 12288
percpu 1 56
platform_device_alloc 1 sized'
assert_jq '(.[] | select(.type == "leak_total") | .verdict == "leak" and .max_false == 0 and
		.missed_releases == 0 and .missed_allocations == 0) and
	(map(select(.type == "stats")) | (map(.filtered) | add) > (map(.recorded) | add))' out
