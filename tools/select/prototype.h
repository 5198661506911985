/* SPDX-License-Identifier: GPL-2.0 */
/* From C types to the ways that the module has of saving and reading a register. */
#ifndef KRETSTACK_SELECT_PROTOTYPE_H
#define KRETSTACK_SELECT_PROTOTYPE_H

#include <stdio.h>

#include "lib/map.h"
#include "stream/model.h"

#ifdef __x86_64__
#define IS_X86 true
#else
#define IS_X86 false
#endif

struct btf;
struct btf_index;
struct btf_type;

/* These take any number: a bad one is "" or void. */
const char *btf_name(const struct btf *btf, uint32_t offset);
/* Without its typedefs and qualifiers. */
const struct btf_type *btf_underlying(const struct btf *btf, uint32_t id);
/* A copy that is never freed, for a string of a prototype. */
const char *prototype_word(const char *text);
/* Such as "const char *". It is never freed either. */
const char *btf_declare(const struct btf *btf, uint32_t id);
/* Sets its type and enumerators. */
bool parameter_describe(struct parameter *parameter, const struct btf *btf, uint32_t id);

/* @id is that of a BTF_KIND_FUNC. @known starts empty, and keeps what is learnt of @btf's types. */
struct prototype *prototype_from_btf(const struct btf *btf, struct map *known, uint32_t id);
void known_types_free(struct map *known);

/* From a sys_enter event's format in tracefs. Typedefs are looked up in @index. */
struct prototype *prototype_from_format(FILE *format, const struct btf_index *index);

/*
 * Makes it that of the system call's compat version, whose words have 32 bits and whose structs
 * are laid out otherwise. Returns false if that has to split an argument, and so takes others.
 */
bool prototype_narrow(struct prototype *prototype);

/* Such as "int close(unsigned int fd)", to be freed. */
char *prototype_declare(const struct prototype *prototype, const char *function);

#endif
