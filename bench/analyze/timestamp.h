/* When a run started. Other tools respell ISO 8601, so its text does not sort. */
#pragma once

/* Seconds since 1970, or NaN if the text is not ISO 8601. Without a zone it is UTC. */
double rb_timestamp_seconds(const char *text);

/* Negative if `a` is the earlier. Those that can't be read are equal, and before all others. */
int rb_timestamp_order(const char *a, const char *b);
