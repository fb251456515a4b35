/* Two bytes choose a place in a workbook's parts, and the cuts. The rest goes there. */
#include "archives.h"
#include "fuzz.h"

#define NAME(text) "<c t=\"inlineStr\"><is><t>" text "</t></is></c>"
#define ROW "<row><c t=\"s\"><v>0</v></c><c s=\"1\"><v>45311.5</v></c><c s=\"2\"><v>@1.5</v></c></row>"

/* Each @ is a place. */
static const char *const parts[][2] = {
    {"_rels/.rels", "<r><Relationship Type=\"/officeDocument\" Target=\"@x/b\"/></r>"},
    {"x/b", "<workbook>@<sheets><sheet name=\"Log\" id=\"1\"/>@</sheets></workbook>"},
    {"x/_rels/b.rels", "<r>@<Relationship Id=\"1\" Type=\"/worksheet\" Target=\"@s\"/><Relationship "
                       "Type=\"/styles\" Target=\"y\"/>"
                       "<Relationship Type=\"/sharedStrings\" Target=\"t\"/></r>"},
    {"x/y", "<s><numFmts><numFmt numFmtId=\"164\" formatCode=\"@\"/>@</numFmts><cellXfs><xf/><xf "
            "numFmtId=\"22\"/><xf numFmtId=\"164\"/>@</cellXfs></s>"},
    {"x/t", "<sst>@<si>@<t>a@</t></si></sst>"},
    {"x/s", "<worksheet>@<sheetData>@<row>" NAME("case") NAME("time")
                NAME("activity") "@</row>" ROW "@<row>@</row><row><c s=\"1\">@</c></row><row><c "
                                 "s=\"1\"><v>@</v></c></row></sheetData>@</worksheet>"},
};
#define PLACES 20
#define ROWS_BELOW_HEADER 13 /* the first place that cannot hold the first row */

static cm_buffer workbook_with(cm_text insert, size_t place)
{
    cm_buffer contents[CM_COUNT_OF(parts)] = {0};
    test_member members[CM_COUNT_OF(parts)];
    for (size_t part = 0, places = 0; part < CM_COUNT_OF(parts); part++) {
        for (const char *at = parts[part][1]; *at; at++) {
            const cm_text text = *at != '@' ? (cm_text){at, 1} : places++ == place ? insert : cm_text_of("");
            cm_buffer_append(&contents[part], text.bytes, text.length, &(cm_error){0});
        }
        members[part] = (test_member){cm_text_of(parts[part][0]), cm_buffer_text(&contents[part])};
    }
    const cm_buffer file = archive_of(members, CM_COUNT_OF(parts));
    for (size_t part = 0; part < CM_COUNT_OF(parts); part++)
        cm_buffer_free(&contents[part]);
    return file;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (size < 2)
        return 0;
    cm_buffer file = workbook_with((cm_text){(const char *)data + 2, size - 2}, data[0] % PLACES);
    /* Where only some rows state their numbers, those of the others depend on the cuts. */
    const bool may_be_numbered = data[0] % PLACES < ROWS_BELOW_HEADER && memchr(data, '=', size);
    require_same_reading(cm_buffer_text(&file), NULL,
                         (reading_plan){.chunk = may_be_numbered ? 0 : 16 + data[1]});
    cm_buffer_free(&file);
    return 0;
}
