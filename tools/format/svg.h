/* SPDX-License-Identifier: GPL-2.0 */
#ifndef KRETSTACK_FORMAT_SVG_H
#define KRETSTACK_FORMAT_SVG_H

/* The text of svg.js, which the assembler includes. */
extern const char svg_script[] __attribute__((visibility("hidden")));

#endif
