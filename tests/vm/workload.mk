# SPDX-License-Identifier: GPL-2.0
# Each tests/workload/NAME.c becomes $(O)/NAME. Static programs start faster under emulation.

all: $(patsubst tests/workload/%.c,$(O)/%,$(wildcard tests/workload/*.c))

$(O)/%: tests/workload/%.c $(wildcard tests/workload/*.h tests/fixture/*.h include/uapi/*.h)
	@mkdir -p $(O)
	$(CC) -O2 -g -Wall -Wextra -Werror -D_GNU_SOURCE= -Iinclude -Iinclude/uapi \
		-static -pthread -o $@ $<
