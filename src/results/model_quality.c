#include "results/model_quality.h"

#include <stdlib.h>

#include "base/json.h"
#include "base/number.h"

#define NAMED 5

static json_t *trial_json(const cm_trial *trial)
{
    return json_pack("{so so so}", "noise", json_real(trial->noise), "fitness",
                     cm_json_fraction(trial->quality.fitness), "precision",
                     cm_json_fraction(trial->quality.precision));
}

static int by_noise(const void *left, const void *right)
{
    return CM_COMPARE(((const cm_trial *)left)->noise, ((const cm_trial *)right)->noise);
}

static json_t *trials_json(const cm_discovered *own)
{
    cm_trial trials[CM_MOST_TRIALS];
    qsort(memcpy(trials, own->trials, sizeof trials), own->trial_count, sizeof *trials, by_noise);
    json_t *array = json_array();
    for (size_t t = 0; t < own->trial_count; t++)
        cm_json_append(&array, trial_json(&trials[t]));
    return array;
}

static json_t *left_out_json(const cm_net *net, const cm_variant_log *log)
{
    json_t *array = json_array();
    for (size_t a = 0; a < log->activity_count; a++)
        if (cm_dictionary_find(&net->labels, log->activities[a]) == CM_NO_ID)
            cm_json_append(&array, cm_json_text(log->activities[a]));
    return array;
}

json_t *cm_models_summary(const cm_discovered *models, size_t count, const cm_variant_log *log, cm_error *err)
{
    json_t *summary = json_object();
    int failed = 0;
    for (const cm_discovered *own = models; own < models + count; own++) {
        json_t *json = trial_json(&own->trials[own->chosen]);
        failed |= json_object_set_new(json, "left_out", left_out_json(&own->model.net, log));
        if (own->trial_count > 1)
            failed |= json_object_set_new(json, "tried", trials_json(own));
        failed |= json_object_set_new(summary, cm_miner_name(own->miner), json);
    }
    if (!failed)
        return summary;
    json_decref(summary);
    cm_fail_memory(err);
    return NULL;
}

static cm_figure show_figure(const json_t *model, const char *key)
{
    const json_t *value = json_object_get(model, key);
    cm_figure figure = {"unknown"};
    if (json_is_number(value))
        cm_format_fraction(json_number_value(value), figure.text);
    return figure;
}

static void add_left_out(const json_t *names, cm_buffer *text, cm_error *err)
{
    size_t count = json_array_size(names);
    if (count)
        cm_buffer_print(text, err, "               it leaves out %zu %s: ", count,
                        count == 1 ? "activity" : "activities");
    for (size_t i = 0; i < CM_MIN(count, NAMED); i++)
        cm_buffer_print(text, err, "%s%s", cm_show(cm_json_as_text(json_array_get(names, i))).text,
                        i + 1 == count   ? "\n"
                        : i + 1 == NAMED ? ", ... (see summary.json)\n"
                                         : ", ");
}

void cm_models_closing_lines(json_t *summary, cm_buffer *text, cm_error *err)
{
    for (void *at = json_object_iter(summary); at; at = json_object_iter_next(summary, at)) {
        const json_t *model = json_object_iter_value(at);
        size_t tried = json_array_size(json_object_get(model, "tried"));
        cm_buffer_print(text, err, "Model:         %s, at --noise %s", json_object_iter_key(at),
                        show_figure(model, "noise").text);
        if (tried)
            cm_buffer_print(text, err, " (of %zu tried)", tried);
        cm_buffer_print(text, err, ": fitness %s, precision %s\n", show_figure(model, "fitness").text,
                        show_figure(model, "precision").text);
        add_left_out(json_object_get(model, "left_out"), text, err);
    }
}
