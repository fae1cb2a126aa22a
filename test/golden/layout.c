/*
 * What programs that were built against an earlier release have compiled in: the layout of each
 * public struct, and the value of each constant. Lines are added here, and never changed. A struct
 * without a size is one that only the library makes.
 */
#include <coracle/program.h>
#include <coracle/quantity.h>
#include <coracle/timestamp.h>
#include <coracle/trial.h>

#define AT(type, member, offset) _Static_assert(offsetof(struct type, member) == (offset), #member)
#define SIZE(type, size) _Static_assert(sizeof(struct type) == (size), #type)
#define VALUE(constant, value) _Static_assert((constant) == (value), #constant)

AT(cor_review, operation, 0);
AT(cor_review, group, 8);
AT(cor_review, plural, 16);
AT(cor_review, subresource, 24);
AT(cor_review, key, 32);
AT(cor_review, object, 48);
AT(cor_review, old_object, 56);

AT(cor_webhook, flag, 0);
AT(cor_webhook, path, 8);
AT(cor_webhook, configuration, 16);
AT(cor_webhook, name, 24);
AT(cor_webhook, judge, 32);
AT(cor_webhook, blind_warning, 40);
SIZE(cor_webhook, 80);

AT(cor_buf, data, 0);
AT(cor_buf, len, 8);
AT(cor_buf, capacity, 16);
SIZE(cor_buf, 24);

VALUE(COR_CHILD_CURRENT, 0);
VALUE(COR_CHILD_WRITTEN, 1);
VALUE(COR_CHILD_TERMINATING, 2);
VALUE(COR_CHILD_FAILED, 3);

AT(cor_watch, kind, 0);
AT(cor_watch, selector, 8);
AT(cor_watch, access, 16);
AT(cor_watch, fields, 24);
AT(cor_watch, indexes, 32);
AT(cor_watch, only_with, 40);
AT(cor_watch, is_owned, 48);
AT(cor_watch, names_primary, 56);
AT(cor_watch, map_orphan, 64);
AT(cor_watch, map, 72);
AT(cor_watch, depends_on, 80);
AT(cor_watch, wakes_on_any_write, 88);
AT(cor_watch, is_cluster_wide, 89);
AT(cor_watch, is_optional, 90);
AT(cor_watch, field_selector, 96);
AT(cor_watch, is_dispensable, 104);
AT(cor_watch, reads_managed_fields, 105);
AT(cor_watch, is_uncached, 106);
AT(cor_watch, only_with_is_hint, 107);
AT(cor_watch, is_owned_by_label, 108);
AT(cor_watch, cluster, 112);
AT(cor_watch, only, 120);
AT(cor_watch, is_needed, 128);
SIZE(cor_watch, 144);

AT(cor_controller, name, 0);
AT(cor_controller, primary, 8);
AT(cor_controller, watches, 16);
AT(cor_controller, flags, 24);
AT(cor_controller, environment, 32);
AT(cor_controller, configure, 40);
AT(cor_controller, reconcile, 48);
AT(cor_controller, report, 56);
AT(cor_controller, has_finalizer, 64);
AT(cor_controller, meter, 72);
AT(cor_controller, webhook, 80);
AT(cor_controller, poll, 88);
AT(cor_controller, tracks_reads, 96);
AT(cor_controller, dynamic_access, 100);
AT(cor_controller, field_manager, 104);
AT(cor_controller, reconcile_object, 112);
AT(cor_controller, finalizer, 120);
AT(cor_controller, listen, 128);
SIZE(cor_controller, 160);

AT(cor_finalizer, name, 0);
AT(cor_finalizer, finalize, 8);
SIZE(cor_finalizer, 32);

VALUE(COR_READ, 1);
VALUE(COR_CREATE, 2);
VALUE(COR_UPDATE, 4);
VALUE(COR_DELETE, 8);
VALUE(COR_UPDATE_STATUS, 16);

AT(cor_error, code, 0);
AT(cor_error, reason, 8);
AT(cor_error, message, 16);
SIZE(cor_error, 1040);

VALUE(COR_OK, 0);
VALUE(COR_E_INVALID, 1);
VALUE(COR_E_NOT_OURS, 2);
VALUE(COR_E_NOT_FOUND, 3);
VALUE(COR_E_ALREADY_EXISTS, 4);
VALUE(COR_E_CONFLICT, 5);
VALUE(COR_E_EXPIRED, 6);
VALUE(COR_E_UNAUTHORIZED, 7);
VALUE(COR_E_FORBIDDEN, 8);
VALUE(COR_E_NAMESPACE_TERMINATING, 9);
VALUE(COR_E_REJECTED, 10);
VALUE(COR_E_THROTTLED, 11);
VALUE(COR_E_UNAVAILABLE, 12);
VALUE(COR_E_PENDING, 13);
VALUE(COR_E_IO, 14);
VALUE(COR_E_BUG, 15);

AT(cor_flag, name, 0);
AT(cor_flag, letter, 8);
AT(cor_flag, help, 16);
AT(cor_flag, value_name, 24);
AT(cor_flag, choices, 32);
AT(cor_flag, fallback, 40);
AT(cor_flag, is_required, 48);
SIZE(cor_flag, 88);

AT(cor_path, keys, 0);
AT(cor_path, len, 8);
SIZE(cor_path, 16);

AT(cor_cursor, json, 0);
AT(cor_cursor, index, 8);
AT(cor_cursor, member, 16);
SIZE(cor_cursor, 24);

AT(cor_sha256, hex, 0);
SIZE(cor_sha256, 65);

VALUE(COR_NULL, 0);
VALUE(COR_BOOL, 1);
VALUE(COR_INT, 2);
VALUE(COR_REAL, 3);
VALUE(COR_STRING, 4);
VALUE(COR_ARRAY, 5);
VALUE(COR_OBJECT, 6);

AT(cor_metric, name, 0);
AT(cor_metric, help, 8);
AT(cor_metric, labels, 16);
SIZE(cor_metric, 40);

AT(cor_meter, index, 0);
AT(cor_meter, measure, 8);
AT(cor_meter, sum_up, 16);
SIZE(cor_meter, 56);

AT(cor_kind, group, 0);
AT(cor_kind, name, 8);
AT(cor_kind, plural, 16);
AT(cor_kind, versions, 24);
AT(cor_kind, is_cluster_scoped, 32);
AT(cor_kind, has_status, 33);
AT(cor_kind, follows_storage_version, 34);
AT(cor_kind, takes_any_version, 35);
AT(cor_kind, successor, 40);
AT(cor_kind, fill_defaults, 48);
SIZE(cor_kind, 88);

AT(cor_key, ns, 0);
AT(cor_key, name, 8);
SIZE(cor_key, 16);

AT(cor_condition, type, 0);
AT(cor_condition, status, 8);
AT(cor_condition, reason, 16);
AT(cor_condition, message, 24);
AT(cor_condition, observed_generation, 32);
SIZE(cor_condition, 56);

VALUE(COR_BACKGROUND, 0);
VALUE(COR_FOREGROUND, 1);

VALUE(COR_NORMAL, 0);
VALUE(COR_WARNING, 1);

AT(cor_poll, flag, 0);
AT(cor_poll, name, 8);
AT(cor_poll, caution, 16);
AT(cor_poll, kind, 24);
AT(cor_poll, subresource, 32);
AT(cor_poll, path, 40);
AT(cor_poll, target_new, 48);
AT(cor_poll, list, 56);
AT(cor_poll, fields, 64);
AT(cor_poll, read, 72);
SIZE(cor_poll, 112);

AT(cor_program, name, 0);
AT(cor_program, version, 8);
AT(cor_program, summary, 16);
AT(cor_program, controllers, 24);
SIZE(cor_program, 96);

AT(cor_quantity, nanos, 0);
SIZE(cor_quantity, 16);

AT(cor_timestamp, text, 0);
SIZE(cor_timestamp, 32);

AT(cor_served_kind, plural, 0);
AT(cor_served_kind, is_namespaced, 64);
SIZE(cor_served_kind, 88);

AT(cor_index, field, 0);
AT(cor_index, spans_namespaces, 8);
AT(cor_index, is_for_orphans, 9);
AT(cor_index, compute, 16);
SIZE(cor_index, 40);

AT(cor_outcome, group, 0);
AT(cor_outcome, purpose, 8);
AT(cor_outcome, kind, 16);
AT(cor_outcome, name, 24);
AT(cor_outcome, result, 32);
AT(cor_outcome, code, 36);
AT(cor_outcome, reason, 40);
AT(cor_outcome, message, 48);
AT(cor_outcome, unknown_fields, 56);
AT(cor_outcome, reply, 64);
AT(cor_outcome, http_status, 72);

VALUE(COR_KIND_UNKNOWN, 0);
VALUE(COR_KIND_UNSERVED, 1);
VALUE(COR_KIND_SYNCED, 2);

VALUE(COR_DONE, 0);
VALUE(COR_FAILED, 1);
VALUE(COR_SKIPPED, 2);

VALUE(COR_HEALTH_HEALTHY, 0);
VALUE(COR_HEALTH_PROGRESSING, 1);
VALUE(COR_HEALTH_UNKNOWN, 2);
VALUE(COR_HEALTH_FAILED, 3);

AT(cor_health, state, 0);
AT(cor_health, deadline, 8);
AT(cor_health, cause, 16);
SIZE(cor_health, 352);

AT(cor_health_evidence, pods, 0);
AT(cor_health_evidence, events, 8);
AT(cor_health_evidence, now, 16);
AT(cor_health_evidence, waiting_since, 24);
SIZE(cor_health_evidence, 48);

AT(cor_kstatus_cause, reason, 0);
AT(cor_kstatus_cause, message, 8);
SIZE(cor_kstatus_cause, 16);

AT(cor_kstatus, state, 0);
AT(cor_kstatus, ready, 8);
AT(cor_kstatus, stalled, 24);
AT(cor_kstatus, reconciling, 40);
AT(cor_kstatus, generation, 56);
AT(cor_kstatus, deadline, 64);
SIZE(cor_kstatus, 88);

AT(cor_segments, items, 0);
AT(cor_segments, len, 64);
SIZE(cor_segments, 72);

AT(cor_http_request, url, 0);
AT(cor_http_request, path, 8);
AT(cor_http_request, query, 80);
AT(cor_http_request, headers, 88);
AT(cor_http_request, certificate_authority, 96);
AT(cor_http_request, timeout_ms, 104);
AT(cor_http_request, max_age_ms, 112);
SIZE(cor_http_request, 152);

AT(cor_trial_reply, status, 0);
AT(cor_trial_reply, body, 8);
AT(cor_trial_reply, delay_ms, 16);
AT(cor_trial_reply, needs_header, 24);
SIZE(cor_trial_reply, 48);
