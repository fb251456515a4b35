#include "formats/event_store/column.h"

#include "log/exported.h"

bool cm_store_column_open(cm_store_column *column, cm_array_file *file, const char *group, uint64_t cells,
                          cm_error *err)
{
    const cm_array *texts = &column->texts.lengths.items;
    if (!cm_texts_open(&column->texts, file, group, err))
        return false;
    if (!column->coded)
        return cm_array_check_count(texts, cells, cells, err);
    return cm_array_check_count(texts, 1, CM_STORE_MOST_VALUES, err) &&
           cm_array_open(&column->codes, file, group, "codes", err) &&
           cm_array_check_count(&column->codes, cells, cells, err);
}

void cm_store_column_close(cm_store_column *column)
{
    cm_texts_close(&column->texts);
    cm_array_close(&column->codes);
    cm_dictionary_free(&column->values);
}

uint64_t cm_store_column_width(const cm_store_column *column)
{
    return column->texts.bytes.count / cm_texts_count(&column->texts);
}

bool cm_store_column_load(cm_store_column *column, cm_error *err)
{
    if (!column->coded || column->values.count)
        return true;
    if (cm_dictionary_add(&column->values, (cm_text){"", 0}, err) == 0 &&
        cm_texts_list(&column->texts, &column->values, err)) {
        cm_buffer_free(&column->texts.read);
        return true;
    }
    cm_dictionary_free(&column->values);
    return false;
}

bool cm_store_column_codes(cm_store_column *column, uint64_t first, size_t count, uint32_t *codes,
                           cm_error *err)
{
    return cm_array_codes(&column->codes, first, count, cm_texts_count(&column->texts), codes, err);
}

bool cm_store_column_cells(cm_store_column *column, uint64_t first, size_t count, cm_text *cells,
                           uint32_t *codes, cm_error *err)
{
    if (!column->coded)
        return cm_texts_read(&column->texts, first, count, cells, err);
    if (!cm_store_column_load(column, err) || !cm_store_column_codes(column, first, count, codes, err))
        return false;
    for (size_t i = 0; i < count; i++)
        cells[i] = cm_dictionary_text(&column->values, codes[i]);
    return true;
}
