#include "commands/check/names.h"

#include <stdlib.h>

#include "base/nearest.h"
#include "base/notify.h"

#define NAMED 8
#define COMPARED 200 /* names of each side that are searched for a hint */
#define SLIPS 2      /* letters in which a name may differ and still be offered */

/* The names that one side has and the other lacks. */
typedef struct {
    cm_text first[COMPARED];
    size_t count;
} strays;

static void add_stray(strays *all, cm_text name)
{
    if (all->count < COMPARED)
        all->first[all->count] = name;
    all->count++;
}

static size_t compared(const strays *all)
{
    return CM_MIN(all->count, COMPARED);
}

static const char *list_of(const strays *all, cm_buffer *list, cm_error *err)
{
    list->length = 0;
    for (size_t i = 0; i < CM_MIN(all->count, NAMED); i++)
        cm_buffer_print(list, err, "%s%s", i ? ", " : "", cm_show(all->first[i]).text);
    if (all->count > NAMED)
        cm_buffer_print(list, err, " and %zu more", all->count - NAMED);
    return cm_ok(err) ? list->bytes : "";
}

/* ProM often names a transition by a classifier: its activity, a plus and its lifecycle transition. */
static bool is_classified(cm_text label, cm_text activity)
{
    return label.length > activity.length && label.bytes[activity.length] == '+' &&
           memcmp(label.bytes, activity.bytes, activity.length) == 0;
}

static bool hint_at_classifier(const strays *activities, const strays *labels, const cm_observer *observer)
{
    for (size_t a = 0; a < compared(activities); a++) {
        for (size_t l = 0; l < compared(labels); l++) {
            if (!is_classified(labels->first[l], activities->first[a]))
                continue;
            cm_notify(
                observer,
                "the model has %s, which joins two columns; name the log's activities likewise, as with "
                "--activity concept:name --activity lifecycle:transition --lifecycle all",
                cm_show(labels->first[l]).text);
            return true;
        }
    }
    return false;
}

/* "Step 1" and "Step 2" are close, and no slip. */
static bool have_same_digits(cm_text a, cm_text b)
{
    for (size_t i = 0, j = 0;; i++, j++) {
        while (i < a.length && (a.bytes[i] < '0' || a.bytes[i] > '9'))
            i++;
        while (j < b.length && (b.bytes[j] < '0' || b.bytes[j] > '9'))
            j++;
        if (i == a.length || j == b.length)
            return i == a.length && j == b.length;
        if (a.bytes[i] != b.bytes[j])
            return false;
    }
}

/* Only for what looks like another spelling: a word that differs may well mean the opposite. */
static void hint_at_spelling(const strays *activities, const strays *labels, const cm_observer *observer)
{
    for (size_t a = 0; a < compared(activities); a++) {
        cm_nearest nearest = {.typed = activities->first[a]};
        for (size_t l = 0; l < compared(labels); l++)
            if (have_same_digits(nearest.typed, labels->first[l]))
                cm_nearest_offer(&nearest, labels->first[l]);
        size_t lengths = CM_MAX(nearest.typed.length, nearest.name.length) -
                         CM_MIN(nearest.typed.length, nearest.name.length);
        bool has_prefix = lengths == SLIPS; /* "Block" and "Unblock" */
        if (!nearest.name.bytes || nearest.distance > CM_MIN(SLIPS, nearest.typed.length / 5) || has_prefix)
            continue;
        cm_notify(observer,
                  "the log has %s and the model %s; if they mean the same, match them with --rename",
                  cm_show(nearest.typed).text, cm_show(nearest.name).text);
        return;
    }
}

/* `activity_of` is by label. */
static void find_strays(const cm_conformance *result, uint32_t *activity_of, strays *activities,
                        strays *labels, const cm_observer *observer)
{
    const cm_text *names = result->log->activities;
    bool told = false;
    for (size_t label = 0; label < result->net->labels.count; label++)
        activity_of[label] = CM_NO_ID;
    for (uint32_t a = 0; a < result->log->activity_count; a++) {
        uint32_t label = result->label_of[a];
        if (label == CM_NO_ID) {
            add_stray(activities, names[a]);
            continue;
        }
        if (activity_of[label] != CM_NO_ID && !told)
            cm_notify(observer, "the model cannot tell %s from %s, so they count as one activity",
                      cm_show(names[activity_of[label]]).text, cm_show(names[a]).text);
        told |= activity_of[label] != CM_NO_ID;
        activity_of[label] = a;
    }
    for (size_t label = 0; label < result->net->labels.count; label++)
        if (activity_of[label] == CM_NO_ID)
            add_stray(labels, cm_dictionary_text(&result->net->labels, label));
}

bool cm_remark_on_names(const cm_conformance *result, const cm_observer *observer, cm_error *err)
{
    strays activities = {0}, labels = {0};
    uint32_t *activity_of = cm_allocate(result->net->labels.count, sizeof *activity_of, err);
    if (!activity_of)
        return false;
    find_strays(result, activity_of, &activities, &labels, observer);
    free(activity_of);
    cm_buffer list = {0};
    if (activities.count)
        cm_notify(observer,
                  "the model lacks %zu of the log's %zu activities: %s; their events count as inserted",
                  activities.count, result->log->activity_count, list_of(&activities, &list, err));
    if (labels.count)
        cm_notify(observer,
                  "the log lacks %zu of the model's %zu activities: %s; if one leaves no event, name it with "
                  "--silent",
                  labels.count, result->net->labels.count, list_of(&labels, &list, err));
    cm_buffer_free(&list);
    if (!hint_at_classifier(&activities, &labels, observer))
        hint_at_spelling(&activities, &labels, observer);
    return cm_ok(err);
}
