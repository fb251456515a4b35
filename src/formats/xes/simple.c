/* Reads the tags that XES writers produce, several times faster than expat: <trace>, <event>,
 * <string key="..." value="..."/> and its kin, and their end tags. It reports a tag only once all of it has
 * proved plain. The NUL after the window ends every scan. */
#include "formats/xes/reader.h"

/* A longer tag may be left to expat. */
#define LOOKAHEAD (16 * CM_KIB)
#define NAME(literal)                \
    {                                \
        literal, sizeof(literal) - 1 \
    }

typedef struct {
    cm_text name;
    cm_xes_kind kind;
} element;

static const element elements[] = {
    {NAME("string"), CM_XES_STRING}, {NAME("date"), CM_XES_DATE},       {NAME("event"), CM_XES_EVENT},
    {NAME("int"), CM_XES_OTHER},     {NAME("float"), CM_XES_FLOAT},     {NAME("boolean"), CM_XES_OTHER},
    {NAME("trace"), CM_XES_TRACE},   {NAME("id"), CM_XES_OTHER},        {NAME("list"), CM_XES_OTHER},
    {NAME("values"), CM_XES_OTHER},  {NAME("container"), CM_XES_OTHER},
};

static const struct {
    cm_text name;
    char character;
} entities[] = {{NAME("&amp;"), '&'},
                {NAME("&lt;"), '<'},
                {NAME("&gt;"), '>'},
                {NAME("&quot;"), '"'},
                {NAME("&apos;"), '\''}};

static inline bool take(const char **at, cm_text text)
{
    for (size_t i = 0; i < text.length; i++)
        if ((*at)[i] != text.bytes[i])
            return false;
    *at += text.length;
    return true;
}

static const char *after_space(const char *at, uint64_t *line)
{
    for (;; at++)
        if (*at == '\n' || (*at == '\r' && at[1] != '\n'))
            ++*line;
        else if (*at != '\t' && *at != ' ' && *at != '\r')
            return at;
}

#define EACH_BYTE(byte) (UINT64_C(0x0101010101010101) * (uint8_t)(byte))

/* The first byte that is the quote, < or &, a control character, or not ASCII. The subtractions borrow only
 * from the bytes after a match, so the lowest flag is exact. */
static inline const char *first_special(const char *at, char quote)
{
    for (;; at += sizeof(uint64_t)) {
        uint64_t word = cm_load64(at);
        uint64_t flags =
            (word | (word - EACH_BYTE(' ')) | ((word ^ EACH_BYTE(quote)) - EACH_BYTE(1)) |
             ((word ^ EACH_BYTE('<')) - EACH_BYTE(1)) | ((word ^ EACH_BYTE('&')) - EACH_BYTE(1))) &
            EACH_BYTE(0x80);
        if (flags)
            return at + __builtin_ctzll(flags) / 8;
    }
}

/* The character that an entity stands for, or 0. */
static char take_entity(const char **at)
{
    for (size_t i = 0; i < CM_COUNT_OF(entities); i++)
        if (take(at, entities[i].name))
            return entities[i].character;
    return 0;
}

/* For a text with entities or letters beyond ASCII. It is copied to `room`, which has LOOKAHEAD bytes. */
static bool take_unusual_text(const char **at, char quote, char *room, cm_text *text)
{
    size_t length = 0;
    while (**at != quote) {
        char c = **at;
        if (c == '&')
            c = take_entity(at);
        else if (c == '<' || (unsigned char)c < ' ' ||
                 (c == '\xef' && (*at)[1] == '\xbf')) /* XML forbids U+FFFE and U+FFFF */
            return false;
        else
            ++*at;
        if (!c || length == LOOKAHEAD)
            return false;
        room[length++] = c;
    }
    ++*at;
    *text = (cm_text){room, length};
    return cm_text_is_utf8(*text);
}

static inline bool take_quoted(const char **at, char *room, cm_text *text)
{
    char quote = *(*at)++;
    if (quote != '"' && quote != '\'')
        return false;
    const char *end = first_special(*at, quote);
    if (CM_UNLIKELY(*end != quote))
        return take_unusual_text(at, quote, room, text);
    *text = (cm_text){*at, (size_t)(end - *at)};
    *at = end + 1;
    return true;
}

static bool take_attributes(const char **at, char *room, cm_xes_tag *tag)
{
    if (take(at, (cm_text)NAME(" key=")))
        return take_quoted(at, room, &tag->key) &&
               (!take(at, (cm_text)NAME(" value=")) || take_quoted(at, room + LOOKAHEAD, &tag->value));
    if (take(at, (cm_text)NAME(" value=")))
        return take_quoted(at, room + LOOKAHEAD, &tag->value) && take(at, (cm_text)NAME(" key=")) &&
               take_quoted(at, room, &tag->key);
    return true;
}

/* What follows the < of a start tag. NULL if it is not plain. */
static const element *take_start_tag(const char **at, char *room, cm_xes_tag *tag, bool *empty)
{
    const element *found = elements;
    while (!take(at, found->name))
        if (++found == elements + CM_COUNT_OF(elements))
            return NULL;
    if (!take_attributes(at, room, tag))
        return NULL;
    take(at, (cm_text)NAME(" "));
    *empty = take(at, (cm_text)NAME("/"));
    tag->kind = found->kind;
    return take(at, (cm_text)NAME(">")) ? found : NULL;
}

typedef enum { TAKEN, DECLINED, REACHED, FAILED } outcome;

static uint64_t offset_of(const cm_xes_reader *reader, const char *at)
{
    return reader->window_offset + (uint64_t)(at - reader->window.bytes);
}

static outcome read_tag(cm_xes_reader *reader, uint64_t limit, cm_error *err)
{
    cm_xes_tag tag = {.line = reader->line};
    const char *at = after_space(reader->window.bytes + (reader->offset - reader->window_offset), &tag.line);
    tag.offset = offset_of(reader, at);
    const element *opened = NULL;
    bool closes = take(&at, (cm_text)NAME("</"));
    if (closes) {
        if (reader->depth < 2 || !take(&at, reader->open_names[reader->depth - 1]) || *at++ != '>')
            return DECLINED;
    } else {
        opened = *at++ == '<' ? take_start_tag(&at, reader->scratch.bytes, &tag, &closes) : NULL;
        if (!opened || reader->depth == CM_XES_SIMPLE_DEPTH ||
            tag.key.length + tag.value.length > reader->options->max_record)
            return DECLINED;
        if (tag.offset >= limit && cm_xes_stops_at(reader, &tag, limit))
            return REACHED;
        reader->open_names[reader->depth] = opened->name;
    }
    reader->offset = offset_of(reader, at);
    reader->line = tag.line;
    return (!opened || cm_xes_enter(reader, &tag, err)) && (!closes || cm_xes_leave(reader, err)) ? TAKEN
                                                                                                  : FAILED;
}

bool cm_xes_simple_read(cm_xes_reader *reader, uint64_t limit, bool *reached, cm_error *err)
{
    reader->scratch.length = 0;
    if (!cm_buffer_reserve(&reader->scratch, 2 * LOOKAHEAD, err))
        return false;
    outcome last = TAKEN;
    while (last == TAKEN) {
        if (!cm_xes_load(reader, reader->offset, reader->offset + 2 * LOOKAHEAD, err))
            return false;
        uint64_t reload_at = reader->offset + LOOKAHEAD;
        while (last == TAKEN && reader->offset < reload_at)
            last = read_tag(reader, limit, err);
    }
    *reached = last == REACHED;
    return last != FAILED;
}
