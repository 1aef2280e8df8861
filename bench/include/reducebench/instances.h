/* Which instances, each a type with an operator, a strategy's file is being compiled for.
 *
 * A plug-in gets all that it asks for. For the built-in strategies, the build defines RB_IS_BUILT
 * as its core, and the driver compiles others on first use, naming two sets. */
#ifndef REDUCEBENCH_INSTANCES_H
#define REDUCEBENCH_INSTANCES_H

#if defined(RB_ONLY_TYPES) && defined(RB_ONLY_OPS)
#define RB_IS_BUILT(type, op) ((((RB_ONLY_TYPES) >> (type)) & ((RB_ONLY_OPS) >> (op)) & 1) != 0)
#elif !defined(RB_IS_BUILT)
#define RB_IS_BUILT(type, op) 1
#endif

#define RB_NOT_BUILT "not built for this type and operator"

#endif
