# SPDX-License-Identifier: GPL-2.0
# description: a tree folds repeats and short branches, and shows what was slow, failed or lost

. "$ROOT/tests/host/lib-recordings.sh"

# shows [OPTION...] <<TEXT: the lines below the heading, with single spaces.
shows() {
	kretstack report tree.ks "$@" 2>err | sed -E '1,/total +self/d; s/ +/ /g; s/^ //; /^$/d' >out
	assert diff -u - out
}

sketch --tree >tree.ks <<END
fsync 10 value=-5
$(printf ' step%s 1\n' {1..50})
 write 2 times=512
  lock 1
 write 2
  lock 1
  asleep 7000
 enter 3 irq=1
  preempted 500
 commit 1 lost=2
  log 1
 commit 1 value=-2
 flush 1 value=-5
  check 1
  submit 1 value=-5
   ready 1
 unlock 1
END
shows <<'END'
!* 9.110 ms 10.000 us fsync = -5 EIO
50.000 us | [50 short calls: step1, step2, step3, ...]
1.536 ms 1.024 ms | write = 0 ×512
512.000 us 512.000 us | | lock = 0 ×512
* 7.003 ms 2.000 us | write = 0
1.000 us 1.000 us | | lock = 0
* 7.000 ms 7.000 ms | | <asleep>
503.000 us | <interrupt>
3.000 us | [3 short calls: commit] [2 lost inside]
! 4.000 us 1.000 us | flush = -5 EIO
1.000 us 1.000 us | | check = 0
! 2.000 us 1.000 us | | submit = -5 EIO
1.000 us 1.000 us | | | ready = 0
1.000 us 1.000 us | unlock = 0
1085 calls inside; asleep 7.000 ms; preempted 500.000 us; tracing took about 1.085 ms (12%), 1.000 us a call
this tree was cut: too many calls were open at once; raise --maxactive
END
assert_grep '1 tree lost calls' err
kretstack report tree.ks --all >all 2>err
assert_eq "$(grep -c '| write = 0$' all)" 513
assert_grep '^ +\| \| \[2 calls lost here\]$' all

# A small tree keeps its short branches.
printf '%s\n' 'open 1000' ' walk 1 times=2' '  lookup 1' ' walk 1 value=-2' | sketch --tree >tree.ks
shows <<'END'
* 1.005 ms 1.000 ms open = 0
4.000 us 2.000 us | walk = 0 ×2
2.000 us 2.000 us | | lookup = 0 ×2
1.000 us 1.000 us | walk = -2 ENOENT
5 calls inside; times include tracing them
END
shows --max-depth 1 <<'END'
* 1.005 ms 1.000 ms open = 0
4.000 us 2.000 us | walk = 0 ×2 [2 calls inside]
1.000 us 1.000 us | walk = -2 ENOENT
5 calls inside; times include tracing them
END
assert_lacks "$(kretstack report tree.ks --view trace)" walk
assert_eq "$(kretstack report tree.ks --errors)" ''
kretstack report "$V1" --view tree >out 2>err
assert_grep 'these calls have no trees' err

# Waiting for the CPU and sleeping are never one repeat.
printf '%s\n' 'wait 1' ' preempted 2' ' asleep 900' ' preempted 3' | sketch --tree >tree.ks
shows <<'END'
* 906.000 us 1.000 us wait = 0
5.000 us 5.000 us | <preempted> ×2
* 900.000 us 900.000 us | <asleep>
0 calls inside; asleep 900.000 us; preempted 5.000 us
END
