/* names.h - distinct names, numbered in the order they came. */
#ifndef TA_BASE_NAMES_H
#define TA_BASE_NAMES_H

#include <stddef.h>
#include <stdint.h>

#include "lib/base/error.h"

#define TA_NO_NAME UINT32_MAX

struct ta_names;

struct ta_names *ta_names_create(struct ta_error *err);
/* Accepts NULL. */
void ta_names_destroy(struct ta_names *names);

/* Give the number of name, adding a copy if it is new. */
int ta_names_add(struct ta_names *names, const char *name, size_t size,
                 uint32_t *number, struct ta_error *err);

/* TA_NO_NAME if it is not there. */
uint32_t ta_names_find(const struct ta_names *names, const char *name,
                       size_t size);

uint32_t ta_names_count(const struct ta_names *names);
/* Valid until the next ta_names_add(). */
const char *ta_names_get(const struct ta_names *names, uint32_t number);

#endif
