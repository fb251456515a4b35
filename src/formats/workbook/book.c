/* Parts are found through relationships: _rels/.rels leads to the workbook's part, and that part's own to all
 * others. */
#include "formats/workbook/book.h"

#include <stdlib.h>

#include "base/dictionary.h"
#include "base/memory.h"
#include "formats/workbook/styles.h"

#define MOST_SHEETS 4096
#define LONGEST_NAME 1024

typedef struct {
    cm_book *book;
    cm_part part;
    cm_text folder;               /* with its slash, of the part whose relationships are being read */
    size_t main, strings, styles; /* members */
    cm_dictionary sheet_ids;
    bool is_workbook;
} finder;

static bool check_size(cm_book *book, const cm_part *part, cm_error *err)
{
    book->unpacked += part->size;
    return cm_archive_check_size(book->input, book->unpacked, err);
}

bool cm_book_open_part(cm_book *book, size_t member, cm_part *part, cm_error *err)
{
    return cm_part_open(part, book->input, book->archive, member, err) && check_size(book, part, err);
}

static bool fail_lacking(const cm_book *book, const char *what, cm_error *err)
{
    return cm_fail(err,
                   "%s is damaged, or no Excel workbook: it lacks %s; save the sheet with the events as "
                   ".xlsx or as \"CSV UTF-8\"",
                   book->input->path, what);
}

/* A target is relative to the folder, unless it starts with a slash. */
static size_t find_member(const finder *f, const char *target, cm_error *err)
{
    cm_text folder = *target == '/' ? cm_text_of("") : f->folder;
    for (target += *target == '/';
         strncmp(target, "./", 2) == 0 || (folder.length && strncmp(target, "../", 3) == 0);
         target = strchr(target, '/') + 1) {
        const char *slash = target[1] == '.' ? memrchr(folder.bytes, '/', folder.length - 1) : NULL;
        folder.length = target[1] != '.' ? folder.length : slash ? (size_t)(slash + 1 - folder.bytes) : 0;
    }
    char *name = cm_format(err, "%.*s%s", (int)folder.length, folder.bytes, target);
    const size_t member = name ? cm_archive_find(f->book->archive, name) : CM_NO_MEMBER;
    free(name);
    return member;
}

/* Only the last word of a type is the same in the standard's two forms. */
static size_t *place_for(finder *f, const char **attributes)
{
    const char *type = basename(cm_part_attribute(attributes, "Type"));
    if (f->main == CM_NO_MEMBER)
        return strcmp(type, "officeDocument") == 0 ? &f->main : NULL;
    const uint32_t sheet = cm_dictionary_find(&f->sheet_ids, cm_text_of(cm_part_attribute(attributes, "Id")));
    if (strcmp(type, "worksheet") == 0 && sheet != CM_NO_ID)
        return &f->book->sheet_members[sheet];
    return strcmp(type, "sharedStrings") == 0 ? &f->strings : strcmp(type, "styles") == 0 ? &f->styles : NULL;
}

static void on_relationship(void *context, const char *name, const char **attributes)
{
    finder *f = context;
    size_t *place = strcmp(name, "Relationship") == 0 ? place_for(f, attributes) : NULL;
    if (!place || *place != CM_NO_MEMBER)
        return;
    const char *target = cm_part_attribute(attributes, "Target");
    *place = find_member(f, target, f->part.err);
    if (*place == CM_NO_MEMBER && place != &f->strings) /* some writers name strings that they do not have */
        fail_lacking(f->book, cm_show(cm_text_of(target)).text, f->part.err);
}

static void add_sheet(finder *f, const char **attributes, cm_error *err)
{
    cm_book *book = f->book;
    const cm_text name = cm_text_of(cm_part_attribute(attributes, "name")),
                  id = cm_text_of(cm_part_attribute(attributes, "id"));
    const size_t sheet = book->sheet_names.count;
    if (sheet == MOST_SHEETS || name.length + id.length > LONGEST_NAME)
        cm_part_fail(&f->part, "it has more sheets than the limit of 4,096, or a name for one of over 1 KiB");
    else if (cm_dictionary_add(&f->sheet_ids, id, err) != sheet)
        cm_part_fail(&f->part, "two sheets have the same id");
    else if (CM_RESERVE(book->sheet_members, book->sheet_capacity, sheet + 1, err) &&
             cm_header_add(&book->sheet_names, name, err))
        book->sheet_members[sheet] = CM_NO_MEMBER;
}

static void on_workbook(void *context, const char *name, const char **attributes)
{
    finder *f = context;
    if (f->part.depth == 1)
        f->is_workbook = strcmp(name, "workbook") == 0;
    if (f->part.depth == 2 && strcmp(name, "workbookPr") == 0) {
        const char *from_1904 = cm_part_attribute(attributes, "date1904");
        f->book->from_1904 = strcmp(from_1904, "1") == 0 || strcmp(from_1904, "true") == 0;
    }
    if (f->is_workbook && f->part.depth == 3 && strcmp(name, "sheet") == 0)
        add_sheet(f, attributes, f->part.err);
}

static bool read_part(finder *f, size_t member, void (*on_start)(void *, const char *, const char **),
                      cm_error *err)
{
    if (member == CM_NO_MEMBER)
        return fail_lacking(f->book, "a list of sheets", err);
    if (cm_book_open_part(f->book, member, &f->part, err) &&
        cm_part_begin(&f->part, 0, cm_text_of(""), (cm_part_handlers){on_start, NULL, f}, err))
        cm_part_finish(&f->part, err);
    cm_part_close(&f->part);
    return cm_ok(err);
}

static bool read_relationships(finder *f, const char *of_part, cm_error *err)
{
    const char *file = basename(of_part);
    f->folder = (cm_text){of_part, (size_t)(file - of_part)};
    char *name = cm_format(err, "%.*s_rels/%s.rels", (int)f->folder.length, f->folder.bytes, file);
    if (name)
        read_part(f, cm_archive_find(f->book->archive, name), on_relationship, err);
    free(name);
    return cm_ok(err);
}

static bool find_parts(finder *f, cm_error *err)
{
    cm_book *book = f->book;
    if (!read_relationships(f, "", err) || !read_part(f, f->main, on_workbook, err) ||
        !read_relationships(f, cm_archive_name(book->archive, f->main), err))
        return false;
    if (book->sheet_names.count == 0)
        return fail_lacking(book, "sheets", err);
    if (f->styles != CM_NO_MEMBER &&
        !(cm_book_open_part(book, f->styles, &f->part, err) && cm_styles_read(&f->part, &book->styles, err)))
        return false;
    return f->strings == CM_NO_MEMBER ||
           (cm_strings_open(&book->strings, book->input, book->archive, f->strings, err) &&
            check_size(book, &book->strings.part, err));
}

bool cm_book_open(cm_book *book, const cm_input *input, cm_error *err)
{
    *book = (cm_book){.input = input, .archive = cm_archive_open(input, err)};
    finder f = {.book = book, .main = CM_NO_MEMBER, .strings = CM_NO_MEMBER, .styles = CM_NO_MEMBER};
    const bool found = book->archive && find_parts(&f, err);
    cm_part_close(&f.part);
    cm_dictionary_free(&f.sheet_ids);
    return found;
}

void cm_book_close(cm_book *book)
{
    cm_strings_close(&book->strings);
    cm_buffer_free(&book->styles);
    cm_header_free(&book->sheet_names);
    free(book->sheet_members);
    cm_archive_close(book->archive);
    *book = (cm_book){0};
}
