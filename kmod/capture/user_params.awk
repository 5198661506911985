# SPDX-License-Identifier: GPL-2.0
# Reads the kernel's headers. For each function that they declare with a __user pointer among
# its first 8 parameters, prints a row of user_params.c's table: { "getname", 0x01 },

function without_comments(line,    kept, at) {
	for (kept = ""; line != ""; line = substr(line, at + 2)) {
		at = index(line, in_comment ? "*/" : "/*")
		if (!at)
			return in_comment ? kept : kept line
		if (!in_comment)
			kept = kept substr(line, 1, at - 1) " "
		in_comment = !in_comment
	}
	return kept
}

# "char __user *name" is the user's pointer. "char __user **where" is the kernel's, to one.
function note(prototype,    name, params, nr, i) {
	name = prototype
	sub(/[ \t]*\(.*/, "", name)
	# A system call's arguments are known to be the user's.
	if (name ~ /^(compat_)?sys_/)
		return

	nr = split(prototype, params, ",")
	for (i = 1; i <= nr && i <= 8; i++) {
		if (params[i] ~ /__user[^*]*\*[^*]*$/ && !((name, i) in noted)) {
			noted[name, i] = 1
			masks[name] += 2 ^ (i - 1)
		}
	}
}

{
	line = without_comments($0)
	if (in_directive || line ~ /^[ \t]*#/) {
		in_directive = $0 ~ /\\$/
		next
	}
	text = text " " line
	if (line !~ /[;{]/)
		next

	while (match(text, /[A-Za-z_][A-Za-z_0-9]*[ \t]*\([^(){};]*__user[^(){};]*\)/)) {
		prototype = substr(text, RSTART, RLENGTH)
		text = substr(text, RSTART + RLENGTH)
		note(prototype)
	}
	text = ""
}

END {
	for (name in masks)
		printf "{ \"%s\", 0x%02x },\n", name, masks[name]
}
