# SPDX-License-Identifier: GPL-2.0
# description: wrong usage is refused with its cause, before anything touches the kernel

# "list --names" needs no module, so a check that is missing would not load one here.
refused() {
	assert_status 2 kretstack "${@:2}" >out 2>err
	assert_contains "$(<err)" "$1"
	assert_eq "$(<out)" ''
}
refused 'Usage: kretstack COMMAND'
refused "'tarce' is not a command" tarce
refused 'list needs a PATTERN' list --names
refused 'unknown option --bogus' list --names f --bogus
refused 'unknown option -Z' list --names f -Z
refused '--exclude needs a value' list --names f -x
refused '--names takes no value' list --names=1 f
refused 'list does not take --errors' list --names f -e
refused "'a:b:c' is not [MODULE:]FUNCTION" list --names a:b:c
refused "'\\x1b[2J' is not" list --names $'\e[2J'
refused "--format takes text or json, not 'xml'" list --names f -f xml
refused 'cannot read missing: No such file' list --names --from missing
refused 'cannot read .: Is a directory' list --names --from .
echo '# nothing' >empty
refused 'empty names no function' list --names --from empty
echo vfs_read | iconv -t UTF-16 >wide
refused 'save it as UTF-8' list --names --from wide

# With --help after it, an option that was wrongly accepted would still run nothing.
refused "--min-time takes a time with its unit" trace f --min-time 5 --help
refused "--errno takes names or numbers of errors" trace f --errno ENOENT,EWHAT --help
refused "--pid takes at most 64 ids of processes, not '1,x'" trace f -p 1,x --help
refused '--depth takes full, or a number from 0 to 127' trace f --depth 128 --help
refused '--maxactive takes a number from 1 to 65536' trace f --maxactive 0 --help
refused '--buffer takes a size from 8K to 1G' trace f --buffer 2G --help
refused '--ret takes auto' trace f --ret str --help
refused '--comm takes a glob' trace f --comm $'x\nstart' --help
