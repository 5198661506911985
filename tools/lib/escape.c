// SPDX-License-Identifier: GPL-2.0
#include <string.h>

#include "escape.h"

/* mbrtowc() would make the output depend on the locale, and lets surrogates through. */
size_t utf8_decode(const char *bytes, size_t length, uint32_t *code)
{
	static const uint32_t least[] = { 0, 0, 0x80, 0x800, 0x10000 };
	unsigned char lead = *bytes;
	size_t size;

	*code = lead;
	if (lead < 0x80)
		return 1;
	if (lead < 0xc0 || lead >= 0xf8)
		return 0;
	size = 2 + (lead >= 0xe0) + (lead >= 0xf0);
	if (size > length)
		return 0;
	*code = lead & (0x7f >> size);
	for (size_t i = 1; i < size; i++) {
		if ((bytes[i] & 0xc0) != 0x80)
			return 0;
		*code = *code << 6 | (bytes[i] & 0x3f);
	}
	if (*code < least[size] || *code > 0x10ffff || (*code >= 0xd800 && *code <= 0xdfff))
		return 0;
	return size;
}

bool is_harmless(uint32_t code)
{
	if (code < 0xa0)
		return code >= ' ' && code < 0x7f;
	return !(code == 0x61c || code == 0x200e || code == 0x200f ||
		 (code >= 0x2028 && code <= 0x202e) || (code >= 0x2066 && code <= 0x2069));
}

static size_t escape_byte(FILE *file, unsigned char byte)
{
	static const char bytes[] = "\n\r\t\\\"";
	static const char letters[] = "nrt\\\"";
	const char *known = byte ? strchr(bytes, byte) : NULL;

	if (known)
		return fprintf(file, "\\%c", letters[known - bytes]);
	return fprintf(file, "\\x%02x", byte);
}

size_t escape_bytes(FILE *file, const char *bytes, size_t length, const char *also)
{
	size_t columns = 0, start = 0, at = 0;

	while (at < length) {
		uint32_t code;
		size_t size;

		/* Most of any name, and never special. */
		if ((bytes[at] >= 'a' && bytes[at] <= 'z') || bytes[at] == '_') {
			at++;
			columns++;
			continue;
		}
		size = utf8_decode(bytes + at, length - at, &code);
		if (size && is_harmless(code) && (size > 1 || !strchr(also, (int)code))) {
			at += size;
			columns++;
			continue;
		}
		fwrite_unlocked(bytes + start, 1, at - start, file);
		columns += escape_byte(file, bytes[at]);
		start = ++at;
	}
	fwrite_unlocked(bytes + start, 1, at - start, file);
	return columns;
}

void escape_controls(FILE *file, const char *string)
{
	escape_bytes(file, string, strlen(string), "");
}

void escape_xml(FILE *file, const char *text, size_t length, size_t most)
{
	size_t size;

	for (size_t at = 0; at < length && most; at += size, most--) {
		uint32_t code;

		size = utf8_decode(text + at, length - at, &code) ?: 1;
		if (code == 0xfffe || code == 0xffff)	/* XML has no way to say these */
			fputs("&#xfffd;", file);
		else if (code > '~' || strchr("<>&\"'", (int)code))
			fprintf(file, "&#x%x;", code);
		else
			putc((int)code, file);
	}
}
