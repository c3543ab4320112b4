/*
 * From a document to C structs, through libcyaml. libcyaml misreads numbers, misplaces errors and knows no merge keys,
 * so the tree is first checked against the same schema, and every scalar is bound as a string for value.h to read.
 */
#ifndef WARPSTEP_LOAD_BIND_H
#define WARPSTEP_LOAD_BIND_H

#include <cyaml/cyaml.h>

#include "warpstep/load/node.h"
#include "warpstep/load/value.h"

#define BIND_OPTIONAL ((enum cyaml_flag)(CYAML_FLAG_POINTER | CYAML_FLAG_OPTIONAL))
/* Schema fields, whose keys are the members' names. */
#define BIND_TEXT(type, member) CYAML_FIELD_STRING_PTR(#member, BIND_OPTIONAL, type, member, 0, CYAML_UNLIMITED)
#define BIND_LIST(type, member, entry, limit) \
	CYAML_FIELD_SEQUENCE(#member, BIND_OPTIONAL, type, member, entry, 0, limit)
#define BIND_MAP(type, member, fields) CYAML_FIELD_MAPPING_PTR(#member, BIND_OPTIONAL, type, member, fields)
/* A map whose keys the schema does not know. It stays in the tree, as scalars under dotted keys. */
#define BIND_OPEN_MAP(key) CYAML_FIELD_IGNORE(key, CYAML_FLAG_OPTIONAL)

/* A bound member, with the place that `node`, its struct's map, has for it. */
#define BOUND(raw, node, member) bind_value(node, #member, (raw)->member)

/* The entry of a list of strings. */
extern const cyaml_schema_value_t bind_text_entry;

/* Refuses unknown keys and wrong shapes, and rewrites other accepted spellings as the schema's own. */
bool bind_conform(struct document *document, const cyaml_schema_value_t *schema, struct diagnostic *problem);
/* Conforms, then loads. Returns NULL on failure. */
void *bind_load(struct document *document, const cyaml_schema_value_t *schema, struct diagnostic *problem);
void bind_free(const cyaml_schema_value_t *schema, void *raw);

const cyaml_schema_field_t *bind_field(const cyaml_schema_field_t *fields, const char *key);
struct value bind_value(const struct node *map, const char *key, const char *text);

#endif
