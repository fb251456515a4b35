#include "formats/signature.h"

#include <ctype.h>
#include <zstd.h>

/* A string literal, which may hold NULs. */
#define BYTES(literal)               \
    {                                \
        literal, sizeof(literal) - 1 \
    }
#define EXPORT_AS_CSV "export the events as CSV"

typedef struct {
    size_t offset;
    cm_text magic;
    const char *mention; /* if set, this must occur too */
    const char *what, *advice;
} foreign_format;

static const foreign_format binary_formats[] = {
    {0, BYTES("\xd0\xcf\x11\xe0"), NULL,
     "an old Excel workbook (.xls), one with a password, or another Office file",
     "save the sheet with the events as .xlsx, without a password, or as \"CSV UTF-8\""},
    {0, BYTES("ARROW1\0"), NULL, "an Arrow (Feather) file", EXPORT_AS_CSV},
    {0, BYTES("Obj\1"), NULL, "an Avro file", EXPORT_AS_CSV},
    {0, BYTES("BZh"), "1AY&SY", "compressed with bzip2",
     "unpack it with bunzip2 (gzip and zstd are read directly)"},
    {0, BYTES("\3757zXZ\0"), NULL, "compressed with xz",
     "unpack it with unxz (gzip and zstd are read directly)"},
    {0, BYTES("\4\x22\x4d\x18"), NULL, "compressed with LZ4",
     "unpack it with unlz4 (gzip and zstd are read directly)"},
    {0, BYTES("7z\xbc\xaf\x27\x1c"), NULL, "a 7-Zip archive",
     "unpack it with 7z x, and give the files in it"},
    {0, BYTES("Rar!\x1a\7"), NULL, "a RAR archive", "unpack it, and give the files in it"},
    {257, BYTES("ustar\0"), NULL, "a tar archive", "unpack it with tar xf, and give the files in it"},
    {257, BYTES("ustar  \0"), NULL, "a tar archive", "unpack it with tar xf, and give the files in it"},
    {0, BYTES("SQLite format 3\0"), NULL, "an SQLite database",
     "pipe the events in, as in: sqlite3 -csv -header FILE 'SELECT * FROM events' | casemill mine - -o "
     "results "
     "(if it is an OCEL log, " CM_FLATTEN ")"},
    {8, BYTES("DUCK"), NULL, "a DuckDB database",
     "export the events, as in: duckdb FILE \"COPY events TO 'events.parquet'\""},
    {0, BYTES("%PDF-"), NULL, "a PDF document", EXPORT_AS_CSV},
    {0, BYTES("\x89PNG"), NULL, "a picture", "give the file with the events"},
    {0, BYTES("X\n\0\0\0"), NULL, "an R data file", "write the events with write.csv"},
    {0, BYTES("RDX3\n"), NULL, "an R data file", "write the events with write.csv"},
};

/* These are matched after a byte order mark and white space. */
static const foreign_format text_formats[] = {
    {0, BYTES("{"), "\"ocel:", CM_OBJECT_CENTRIC, CM_FLATTEN},
    {0, BYTES("{"), "\"objectTypes\"", CM_OBJECT_CENTRIC, CM_FLATTEN},
    {0, BYTES("{"), "\"eventTypes\"", CM_OBJECT_CENTRIC, CM_FLATTEN},
    {0, BYTES("version https://git-lfs"), NULL, "a Git LFS pointer",
     "fetch the file itself with git lfs pull"},
};

static bool has_at(cm_text text, size_t offset, cm_text part)
{
    return text.length >= offset + part.length && memcmp(text.bytes + offset, part.bytes, part.length) == 0;
}

static cm_text after_space(cm_text text)
{
    while (text.length && isspace((unsigned char)text.bytes[0]))
        text = cm_text_after(text, 1);
    return text;
}

static cm_text content_of(cm_text start)
{
    return after_space(
        cm_text_after(start, cm_text_starts_with(start, CM_UTF8_BOM) ? strlen(CM_UTF8_BOM) : 0));
}

cm_compression cm_signature_compression(cm_text start)
{
    uint32_t magic = start.length >= sizeof magic ? cm_load32(start.bytes) : 0;
    if (magic == ZSTD_MAGICNUMBER || (magic & ZSTD_MAGIC_SKIPPABLE_MASK) == ZSTD_MAGIC_SKIPPABLE_START)
        return CM_ZSTD;
    return cm_text_starts_with(start, "\x1f\x8b") ? CM_GZIP : CM_PLAIN;
}

/* With one wrong byte it is still no text, but a damaged store. */
bool cm_signature_is_store(cm_text start)
{
    const cm_text magic = cm_text_of("\x89HDF\r\n\x1a\n");
    size_t right = 0;
    for (size_t i = 0; i < CM_MIN(start.length, magic.length); i++)
        right += start.bytes[i] == magic.bytes[i];
    return right + 1 >= magic.length;
}

const char *cm_signature_wide_encoding(cm_text start)
{
    if (has_at(start, 0, (cm_text)BYTES("\xff\xfe\0\0")) || has_at(start, 0, (cm_text)BYTES("\0\0\xfe\xff")))
        return "UTF-32";
    if (cm_text_starts_with(start, "\xff\xfe") || cm_text_starts_with(start, "\xfe\xff"))
        return "UTF-16";
    const char *b = start.bytes;
    if (start.length >= 4 && b[0] && !b[1] && b[2] && !b[3])
        return "UTF-16LE";
    if (start.length >= 4 && !b[0] && b[1] && !b[2] && b[3])
        return "UTF-16BE";
    return NULL;
}

/* Text could have a magic word in its middle, but it has no NUL. */
static bool check(const foreign_format *formats, size_t count, cm_text start, const char *path, cm_error *err)
{
    for (const foreign_format *format = formats; format < formats + count; format++)
        if (has_at(start, format->offset, format->magic) &&
            (!format->offset || memchr(start.bytes, 0, start.length)) &&
            (!format->mention || memmem(start.bytes, start.length, format->mention, strlen(format->mention))))
            return cm_fail(err, "%s is %s, which is not read as a log; %s", path, format->what,
                           format->advice);
    return true;
}

bool cm_signature_check_bytes(cm_text start, const char *path, cm_error *err)
{
    return check(binary_formats, CM_COUNT_OF(binary_formats), start, path, err);
}

/* A header such as [Case ID],[Activity] does not. */
static bool opens_json(cm_text start, const char *bracket)
{
    cm_text content = content_of(start);
    if (!cm_text_starts_with(content, bracket))
        return false;
    cm_text inside = after_space(cm_text_after(content, 1));
    return inside.length && inside.bytes[0] && strchr("\"{[]}", inside.bytes[0]);
}

/* A comment or a code fence above it is then named as a bad line. */
bool cm_signature_is_json_object(cm_text start)
{
    cm_text content = content_of(start);
    const char *feed = memchr(content.bytes, '\n', content.length);
    if (feed && strchr("#/`", content.bytes[0]))
        content = cm_text_after(content, (size_t)(feed - content.bytes));
    return opens_json(content, "{");
}

bool cm_signature_check_text(cm_text start, const char *path, cm_error *err)
{
    return check(text_formats, CM_COUNT_OF(text_formats), content_of(start), path, err) &&
           (!opens_json(start, "[") || cm_fail(err, CM_OTHER_JSON, path, ".[]"));
}

/* A header such as <Case>,<Activity> is not. */
bool cm_signature_is_xml(cm_text start)
{
    cm_text content = content_of(start);
    if (!cm_text_starts_with(content, "<"))
        return false;
    const char *close = memchr(content.bytes, '>', content.length);
    cm_text rest =
        close ? cm_text_trim(cm_text_after(content, (size_t)(close + 1 - content.bytes))) : (cm_text){"", 0};
    return cm_text_starts_with(content, "<?") || cm_text_starts_with(content, "<!") || rest.length == 0 ||
           !strchr(",;|", rest.bytes[0]);
}

cm_text cm_signature_xml_encoding(cm_text start)
{
    const char *close = cm_text_starts_with(start, "<?xml") ? memchr(start.bytes, '>', start.length) : NULL;
    const char *at =
        close ? memmem(start.bytes, (size_t)(close - start.bytes), "encoding", strlen("encoding")) : NULL;
    if (!at)
        return (cm_text){"", 0};
    /* Both spans stop at `close`, if not before. */
    at += strlen("encoding");
    at += strspn(at, " \t\r\n=\"'");
    return (cm_text){at, strcspn(at, "\"'?>/")};
}
