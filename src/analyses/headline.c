#include "analyses/headline.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>

#include "base/json.h"
#include "options/questions.h"

#define LABEL_WIDTH 15

void cm_say(cm_headline *headline, const char *format, ...)
{
    char sentence[8 * sizeof(cm_shown)];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(sentence, sizeof sentence, format, arguments);
    va_end(arguments);
    cm_buffer_print(&headline->answer->headlines, headline->err, "%-*s%s\n", LABEL_WIDTH,
                    headline->sentences ? "" : headline->label, sentence);
    if (!headline->sentences)
        headline->sentences = json_array();
    cm_json_append(&headline->sentences, cm_json_string(sentence));
}

cm_figure cm_show_span(const cm_options *options, cm_sum microseconds)
{
    const double seconds = (double)microseconds / CM_SECOND;
    return cm_counts_working_time(options) ? cm_show_hours(seconds) : cm_show_duration(seconds);
}

cm_figure cm_show_cases(uint64_t count)
{
    cm_figure figure;
    snprintf(figure.text, sizeof figure.text, "%.40s case%s", cm_show_count(count).text,
             count == 1 ? "" : "s");
    return figure;
}

cm_figure cm_show_share(uint64_t part, uint64_t whole)
{
    const double share = whole ? 100 * (double)part / (double)whole : 0;
    if (part && share < 0.1)
        return (cm_figure){"<0.1%"};
    if (part < whole && share > 99.9)
        return (cm_figure){">99.9%"};
    cm_figure figure = {0};
    memcpy(figure.text + cm_format_fraction(round(share * 10) / 10, figure.text), "%", sizeof "%");
    return figure;
}
