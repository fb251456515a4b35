/* results.h5, through HDF5's serial driver. docs/results.md describes its layout. */
#include <errno.h>
#include <fcntl.h>
#include <hdf5.h>
#include <math.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/file.h"
#include "files/tree.h"
#include "results/result_files.h"

#define BATCH 32768
#define ROWS_BETWEEN_SYNCS (8 * BATCH) /* so that the disk works meanwhile */
#define MOST_STORED 8                  /* fields of one table */
#define DENSE_SIDE 256                 /* up to here, a count matrix is also stored whole */

/* A failed HDF5 call returns a negative id, on which the next one fails too. So a flag is enough. */
typedef struct {
    const char *path;
    hid_t file, dataset_creation;
    bool failed;
    cm_error *err;
} h5_file;

static hid_t checked(h5_file *h5, hid_t result)
{
    h5->failed |= result < 0;
    return result;
}

static hid_t create_dataset(h5_file *h5, hid_t group, const char *name, hid_t type, int rank,
                            const hsize_t *sizes)
{
    hid_t space = H5Screate_simple(rank, sizes, NULL);
    hid_t dataset =
        checked(h5, H5Dcreate2(group, name, type, space, H5P_DEFAULT, h5->dataset_creation, H5P_DEFAULT));
    H5Sclose(space);
    return dataset;
}

static void write_rows(h5_file *h5, hid_t dataset, hid_t type, hsize_t first, hsize_t count,
                       const void *values)
{
    hid_t in_memory = H5Screate_simple(1, &count, NULL), in_file = H5Dget_space(dataset);
    checked(h5, H5Sselect_hyperslab(in_file, H5S_SELECT_SET, &first, NULL, &count, NULL));
    checked(h5, H5Dwrite(dataset, type, in_memory, in_file, H5P_DEFAULT, values));
    H5Sclose(in_memory);
    H5Sclose(in_file);
}

static void write_attribute(h5_file *h5, const char *name, uint64_t value)
{
    hid_t space = H5Screate(H5S_SCALAR);
    hid_t attribute = H5Acreate2(h5->file, name, H5T_NATIVE_UINT64, space, H5P_DEFAULT, H5P_DEFAULT);
    checked(h5, H5Awrite(attribute, H5T_NATIVE_UINT64, &value));
    H5Aclose(attribute);
    H5Sclose(space);
}

/* HDF5's strings end at a NUL, so one inside a name becomes U+FFFD. */
static void append_c_string(cm_buffer *strings, cm_text name, cm_error *err)
{
    for (const char *nul; (nul = memchr(name.bytes, 0, name.length));) {
        size_t before = (size_t)(nul - name.bytes);
        cm_buffer_print(strings, err, "%.*s\xef\xbf\xbd", (int)before, name.bytes);
        name = (cm_text){nul + 1, name.length - before - 1};
    }
    cm_buffer_append(strings, name.bytes, name.length, err);
    cm_buffer_append(strings, "", 1, err);
}

static void write_names(h5_file *h5, hid_t group, const cm_nodes *nodes)
{
    hid_t type = H5Tcopy(H5T_C_S1);
    H5Tset_size(type, H5T_VARIABLE);
    H5Tset_cset(type, H5T_CSET_UTF8);
    hid_t dataset = create_dataset(h5, group, "names", type, 1, &(hsize_t){nodes->count});
    cm_buffer strings = {0};
    const char *names[1024];
    for (size_t first = 0, count; first < nodes->count && cm_ok(h5->err); first += count) {
        strings.length = 0;
        for (count = 0; count < CM_COUNT_OF(names) && first + count < nodes->count && strings.length < CM_MIB;
             count++)
            append_c_string(&strings, nodes->names[first + count], h5->err);
        for (size_t i = 0; i < count && cm_ok(h5->err); i++)
            names[i] = i ? strchr(names[i - 1], '\0') + 1 : strings.bytes;
        if (cm_ok(h5->err))
            write_rows(h5, dataset, type, first, count, names);
    }
    cm_buffer_free(&strings);
    checked(h5, H5Dclose(dataset));
    H5Tclose(type);
}

static bool is_id(const cm_field *field)
{
    return field->type == CM_FIELD_ACTIVITY || field->type == CM_FIELD_RESOURCE;
}

/* A table of pairs starts with two ids and their count. Any other has a row for each node, and stores their
 * names in place of its first field. */
static bool has_pairs(const cm_table *table)
{
    return is_id(&table->form.fields[1]);
}

static const cm_nodes *nodes_in(const cm_table *table, size_t field)
{
    return cm_table_nodes(table, table->form.fields[field].type);
}

static size_t matrix_cells(const cm_table *table)
{
    const size_t rows = nodes_in(table, 0)->count, across = nodes_in(table, 1)->count;
    return has_pairs(table) && rows <= DENSE_SIDE && across <= DENSE_SIDE ? rows * across : 0;
}

/* A stored field, with a batch of its values. */
typedef struct {
    size_t index;
    cm_field_type type;
    hid_t dataset, stored_type;
    char *values;
} column;

static size_t open_columns(h5_file *h5, hid_t group, const cm_table *table, column *columns)
{
    size_t count = 0;
    for (size_t i = !has_pairs(table); i < table->form.field_count && count < MOST_STORED; i++) {
        const cm_field *field = &table->form.fields[i];
        const hid_t type = is_id(field)                    ? H5T_NATIVE_UINT32
                           : field->type == CM_FIELD_COUNT ? H5T_NATIVE_UINT64
                                                           : H5T_NATIVE_DOUBLE;
        if (field->is_stored)
            columns[count++] = (column){
                i, field->type, create_dataset(h5, group, field->name, type, 1, &(hsize_t){table->all_rows}),
                type, cm_allocate(BATCH, sizeof(uint64_t), h5->err)};
    }
    return count;
}

static void put_value(const column *to, size_t row, const cm_value *value)
{
    if (to->type == CM_FIELD_COUNT)
        cm_store64(to->values + row * sizeof(uint64_t), value->count);
    else if (to->type == CM_FIELD_SECONDS)
        memcpy(to->values + row * sizeof(double),
               &(double){value->is_empty ? NAN : (double)value->microseconds / 1e6}, sizeof(double));
    else
        cm_store32(to->values + row * sizeof(uint32_t), value->id);
}

static void write_columns(h5_file *h5, hid_t group, const cm_table *table, uint64_t *matrix)
{
    column columns[MOST_STORED];
    const column *const end = columns + open_columns(h5, group, table, columns);
    cm_table_cursor cursor = cm_table_cursor_new(table, h5->err);
    for (size_t rows = BATCH; rows == BATCH && !h5->failed;) {
        for (rows = 0; rows < BATCH && cm_table_next(&cursor, h5->err); rows++) {
            for (const column *c = columns; c < end; c++)
                put_value(c, rows, &cursor.row[c->index]);
            if (matrix)
                matrix[cursor.row[0].id * nodes_in(table, 1)->count + cursor.row[1].id] = cursor.row[2].count;
        }
        for (const column *c = columns; rows && c < end; c++)
            write_rows(h5, c->dataset, c->stored_type, cursor.index - rows, rows, c->values);
        if (cursor.index % ROWS_BETWEEN_SYNCS == 0)
            cm_start_syncing(h5->path);
    }
    cm_table_cursor_free(&cursor);
    for (const column *c = columns; c < end; c++) {
        free(c->values);
        checked(h5, H5Dclose(c->dataset));
    }
}

static void write_table(h5_file *h5, const cm_table *table)
{
    hid_t creation = H5Pcreate(H5P_GROUP_CREATE);
    H5Pset_obj_track_times(creation, false);
    hid_t group = H5Gcreate2(h5->file, table->form.stored_as, H5P_DEFAULT, creation, H5P_DEFAULT);
    if (!has_pairs(table))
        write_names(h5, group, nodes_in(table, 0));
    uint64_t *matrix = matrix_cells(table) ? cm_allocate(matrix_cells(table), sizeof *matrix, h5->err) : NULL;
    write_columns(h5, group, table, matrix);
    if (matrix) {
        hid_t dataset = create_dataset(h5, group, "matrix", H5T_NATIVE_UINT64, 2,
                                       (hsize_t[]){nodes_in(table, 0)->count, nodes_in(table, 1)->count});
        checked(h5, H5Dwrite(dataset, H5T_NATIVE_UINT64, H5S_ALL, H5S_ALL, H5P_DEFAULT, matrix));
        checked(h5, H5Dclose(dataset));
    }
    free(matrix);
    checked(h5, H5Gclose(group));
    H5Pclose(creation);
}

static bool write_file(const char *path, const cm_answer *answer, cm_error *err)
{
    const cm_totals *totals = &answer->totals;
    hid_t creation = H5Pcreate(H5P_FILE_CREATE), access = H5Pcreate(H5P_FILE_ACCESS);
    H5Pset_obj_track_times(creation, false);
    H5Pset_file_locking(access, false, true); /* nobody else knows the file, and Lustre may have no locks */
    H5Pset_sieve_buf_size(access, 0);         /* batches are large, and a sieve would read before it writes */
    h5_file h5 = {path, H5Fcreate(path, H5F_ACC_TRUNC, creation, access), H5Pcreate(H5P_DATASET_CREATE),
                  false, err};
    H5Pset_obj_track_times(h5.dataset_creation, false);
    write_attribute(&h5, "format_version", CM_RESULTS_FORMAT_VERSION);
    write_attribute(&h5, "events", totals->events);
    write_attribute(&h5, "cases", totals->cases);
    for (size_t i = 0; i < answer->table_count; i++)
        if (answer->tables[i].form.stored_as)
            write_table(&h5, &answer->tables[i]);
    checked(&h5, H5Fclose(h5.file));
    H5Pclose(h5.dataset_creation);
    H5Pclose(access);
    H5Pclose(creation);
    return !h5.failed;
}

/* HDF5 cannot close a file after a failed write, and then crashes at exit. So make sure of the room first. */
static bool has_room(const char *path, const cm_answer *answer)
{
    uint64_t bound = 64 * CM_KIB;
    for (const cm_table *table = answer->tables; table < answer->tables + answer->table_count; table++) {
        if (!table->form.stored_as)
            continue;
        bound += (table->all_rows * table->form.field_count + matrix_cells(table)) * sizeof(uint64_t);
        for (size_t i = 0; !has_pairs(table) && i < table->all_rows; i++)
            bound += 64 + 2 * nodes_in(table, 0)->names[i].length;
    }
    int descriptor = open(path, O_WRONLY | O_CLOEXEC);
    if (descriptor < 0)
        return false;
    int failure = cm_file_reserve(descriptor, 0, bound) ? 0 : errno;
    close(descriptor);
    unlink(path);
    errno = failure;
    return !failure;
}

bool cm_write_results_h5(cm_output *output, const cm_answer *answer, cm_error *err)
{
    char *path = cm_output_stage(output, "results.h5", err);
    bool written = path && has_room(path, answer);
    if (written) {
        H5E_BEGIN_TRY
        {
            written = write_file(path, answer, err);
        }
        H5E_END_TRY;
    }
    if (written)
        cm_start_syncing(path);
    else
        cm_error_set_system(err, "cannot write %s/results.h5", output->options->output);
    free(path);
    return cm_ok(err);
}
