#include "results/conformance_files.h"

#include <math.h>

#include "base/number.h"
#include "files/json_file.h"
#include "formats/csv/writer.h"
#include "results/results.h"

static json_t *tokens_json(cm_token_sums tokens)
{
    const cm_json_member members[] = {
        {"produced", cm_json_count((uint64_t)tokens.produced)},
        {"consumed", cm_json_count((uint64_t)tokens.consumed)},
        {"missing", cm_json_count((uint64_t)tokens.missing)},
        {"remaining", cm_json_count((uint64_t)tokens.remaining)},
    };
    return cm_json_object(members, CM_COUNT_OF(members));
}

static bool write_figures(cm_output *output, const cm_conformance *result, cm_error *err)
{
    const cm_json_member members[] = {
        {"format_version", cm_json_count(CM_RESULTS_FORMAT_VERSION)},
        {"cases", cm_json_count(result->cases)},
        {"fitting_cases", cm_json_count(result->fitting_cases)},
        {"unaligned_cases", cm_json_count(result->unaligned_cases)},
        {"variants", cm_json_count(result->log->variant_count)},
        {"fitting_variants", cm_json_count(result->fitting_variants)},
        {"unaligned_variants", cm_json_count(result->unaligned_variants)},
        {"alignment_cost", cm_json_count(result->cost)},
        {"alignment_fitness", cm_json_fraction(cm_alignment_fitness(result))},
        {"token_fitness", cm_json_fraction(cm_token_fitness(result->tokens))},
        {"precision", cm_json_fraction(cm_precision(result))},
        {"shortest_run", cm_json_count(result->survey.shortest_run)},
        {"tokens", tokens_json(result->tokens)},
    };
    return cm_write_json(output, "conformance.json", cm_json_object(members, CM_COUNT_OF(members)), err);
}

static bool write_deviations(cm_output *output, const cm_conformance *result, cm_error *err)
{
    cm_writer table = cm_csv_open(output, "tables/deviations.csv", "activity,skipped,inserted,matched", err);
    for (const cm_deviation *row = result->deviations; row < result->deviations + result->deviation_count;
         row++) {
        cm_csv_text(&table, row->activity);
        cm_csv_count(&table, row->skipped);
        cm_csv_count(&table, row->inserted);
        cm_csv_count(&table, row->matched);
        cm_csv_end_row(&table);
    }
    return cm_writer_close(&table);
}

typedef struct {
    const cm_conformance *result;
    cm_dictionary activities, labels; /* as spelled in a cell of JSON */
    cm_writer table;
} alignment_writer;

static void write_activities(alignment_writer *w, const cm_variant *variant)
{
    cm_write_string(&w->table, "\"[");
    for (size_t i = 0; i < variant->length; i++) {
        cm_write_string(&w->table, i ? "," : "");
        cm_write_text(&w->table, cm_dictionary_text(&w->activities, variant->steps[i]));
    }
    cm_write_string(&w->table, "]\",");
}

static void write_moves(alignment_writer *w, size_t variant)
{
    const char *separator = "";
    cm_write_string(&w->table, "\"[");
    for (cm_aligned_step step = {0}; cm_next_aligned_step(w->result, variant, &step);) {
        if (step.kind == CM_MOVE_MATCHED)
            continue;
        bool skipped = step.kind == CM_MOVE_SKIPPED;
        cm_write_string(&w->table, separator);
        cm_write_string(&w->table, skipped ? "{\"\"skipped\"\":" : "{\"\"inserted\"\":");
        cm_write_text(&w->table, skipped ? cm_dictionary_text(
                                               &w->labels, w->result->net->transitions[step.transition].label)
                                         : cm_dictionary_text(&w->activities, step.event));
        cm_write_string(&w->table, ",\"\"at\"\":");
        cm_write_count(&w->table, step.events_done - !skipped);
        cm_write_string(&w->table, "}");
        separator = ",";
    }
    cm_write_string(&w->table, "]\"");
}

static void write_alignment(alignment_writer *w, size_t index)
{
    const cm_variant *variant = &w->result->log->variants[index];
    cm_verdict verdict = cm_verdict_of(w->result, index);
    cm_token_counts tokens = verdict.tokens;
    cm_csv_count(&w->table, index + 1);
    cm_csv_count(&w->table, variant->cases);
    cm_csv_count(&w->table, variant->length);
    if (verdict.aligned) {
        cm_csv_count(&w->table, verdict.cost);
        cm_csv_fraction(&w->table, cm_variant_fitness(w->result, index));
    } else {
        cm_csv_empty(&w->table);
        cm_csv_empty(&w->table);
    }
    cm_csv_fraction(&w->table, cm_token_fitness((cm_token_sums){tokens.produced, tokens.consumed,
                                                                tokens.missing, tokens.remaining}));
    write_activities(w, variant);
    if (verdict.aligned)
        write_moves(w, index);
    cm_write_string(&w->table, "\n");
}

static bool write_alignments(cm_output *output, const cm_conformance *result, cm_error *err)
{
    alignment_writer w = {.result = result};
    for (size_t a = 0; a < result->log->activity_count; a++)
        cm_csv_add_spelling(&w.activities, result->log->activities[a], err);
    for (size_t label = 0; label < result->net->labels.count; label++)
        cm_csv_add_spelling(&w.labels, cm_dictionary_text(&result->net->labels, label), err);
    w.table = cm_csv_open(output, "tables/alignments.csv",
                          "rank,cases,length,cost,fitness,token_fitness,activities,deviations", err);
    for (size_t v = 0; cm_ok(err) && v < result->log->variant_count; v++)
        write_alignment(&w, v);
    cm_dictionary_free(&w.activities);
    cm_dictionary_free(&w.labels);
    return cm_writer_close(&w.table);
}

bool cm_write_conformance(cm_output *output, const cm_conformance *result, cm_error *err)
{
    return write_figures(output, result, err) && write_deviations(output, result, err) &&
           write_alignments(output, result, err);
}

static cm_figure show_measure(double value)
{
    cm_figure figure = {"unknown"};
    if (!isnan(value))
        cm_format_fraction(value, figure.text);
    return figure;
}

bool cm_conformance_summary(const cm_conformance *result, cm_buffer *text, cm_error *err)
{
    cm_buffer_print(text, err, "Fitting cases: %s of %s", cm_show_count(result->fitting_cases).text,
                    cm_show_count(result->cases).text);
    if (result->unaligned_cases)
        cm_buffer_print(text, err, ", and %s not aligned", cm_show_count(result->unaligned_cases).text);
    return cm_buffer_print(
        text, err, "\nFitness:       %s by alignments, %s by token replay\nPrecision:     %s\n",
        show_measure(cm_alignment_fitness(result)).text, show_measure(cm_token_fitness(result->tokens)).text,
        show_measure(cm_precision(result)).text);
}
