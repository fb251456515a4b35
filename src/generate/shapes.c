#include "generate/shapes.h"

#include "generate/random.h"
#include "time/calendar.h"
#include "time/format.h"

#define TEXT(literal)                \
    {                                \
        literal, sizeof(literal) - 1 \
    }
#define PUT(to, literal) ((char *)mempcpy(to, literal, sizeof(literal) - 1))
#define HALF_YEAR (365 * CM_DAY / 2)

static const cm_text desk_steps[] = {TEXT("Inbound Call"),  TEXT("Handle Case"),  TEXT("Call Outbound"),
                                     TEXT("Inbound Email"), TEXT("Handle Email"), TEXT("Email Outbound"),
                                     TEXT("Escalate"),      TEXT("Order Part"),   TEXT("Book Visit"),
                                     TEXT("Refund"),        TEXT("Survey"),       TEXT("Close")};
static const cm_text verbs[] = {TEXT("Create "), TEXT("Change "), TEXT("Approve "), TEXT("Cancel "),
                                TEXT("Record "), TEXT("Block "),  TEXT("Release "), TEXT("Clear "),
                                TEXT("Reject "), TEXT("Update "), TEXT("Send "),    TEXT("Receive ")};
static const cm_text nouns[] = {TEXT("Purchase Order Item"),
                                TEXT("Goods Receipt"),
                                TEXT("Invoice"),
                                TEXT("Price"),
                                TEXT("Quantity"),
                                TEXT("Requisition"),
                                TEXT("Payment"),
                                TEXT("Debit Memo"),
                                TEXT("Delivery Indicator"),
                                TEXT("Contract")};

#define DESK_ACTIVITIES CM_COUNT_OF(desk_steps)
#define ERP_ACTIVITIES (CM_COUNT_OF(verbs) * CM_COUNT_OF(nouns))

/* Once the names run out, they come again with a number. */
static char *put_reuse(char *to, size_t reuse)
{
    return reuse ? cm_put_number(PUT(to, " "), reuse + 1, 0) : to;
}

/* The odd microsecond makes the fraction appear, also where it is zero. */
static char *put_milliseconds(char *to, cm_time time)
{
    cm_time_format(time + 1, to);
    return to + strlen("2024-01-20T10:00:00.000");
}

static char *put_desk_time(char *to, cm_time time)
{
    char *end = put_milliseconds(to, time);
    to[4] = to[7] = '/';
    to[10] = ' ';
    return end;
}

static char *put_erp_time(char *to, cm_time time)
{
    bool summer = time / HALF_YEAR % 2;
    to = put_milliseconds(to, time + (1 + summer) * CM_SECOND * CM_HOUR_SECONDS);
    return summer ? PUT(to, "+02:00") : PUT(to, "+01:00");
}

static char *print_desk(char *to, const cm_made_event *made, size_t zeros)
{
    const cm_event *event = &made->event;
    uint64_t traits = cm_random(0, made->case_number);
    to = cm_put_case_id(PUT(to, "Case "), made, zeros, 0);
    to = cm_put_text(PUT(to, ","), desk_steps[event->activity % DESK_ACTIVITIES]);
    to = put_reuse(to, event->activity / DESK_ACTIVITIES);
    to = put_desk_time(PUT(to, ","), event->start);
    to = put_desk_time(PUT(to, ","), event->end);
    to = event->resource % 3 ? PUT(to, ",FL") : PUT(to, ",BL");
    to = cm_put_number(PUT(to, ",Customer "), traits % 900000, 0);
    to = cm_put_number(PUT(to, ",Product "), traits % 11, 0);
    to = traits % 4 ? PUT(to, ",Referred to Servicer") : PUT(to, ",Product Assistance");
    to = cm_put_number(PUT(to, ",Agent "), event->resource, 0);
    return PUT(to, "\n");
}

static char *print_erp(char *to, const cm_made_event *made, size_t zeros)
{
    const cm_event *event = &made->event;
    uint64_t traits = cm_random(0, made->case_number);
    to = cm_put_case_id(PUT(to, "45"), made, zeros, 8);
    to = cm_put_number(PUT(to, "_"), (traits % 12 + 1) * 10, 5);
    to = cm_put_text(PUT(to, ","), verbs[event->activity % CM_COUNT_OF(verbs)]);
    to = cm_put_text(to, nouns[event->activity % ERP_ACTIVITIES / CM_COUNT_OF(verbs)]);
    to = put_reuse(to, event->activity / ERP_ACTIVITIES);
    to = put_erp_time(PUT(to, ","), event->start);
    to = cm_put_number(PUT(to, ",user_"), event->resource, 4);
    to = cm_put_number(PUT(to, ",\"Vendor "), traits % 3000, 4);
    to = cm_put_number(PUT(to, ", Inc.\",company_"), traits % 7, 2);
    to = traits % 5 ? PUT(to, ",3-way match") : PUT(to, ",Consignment");
    to = cm_put_number(PUT(to, ","), traits % 90000, 0);
    to = cm_put_number(PUT(to, "."), traits % 97, 2);
    return PUT(to, "\n");
}

const cm_log_shape *cm_log_shape_of(cm_shape shape)
{
    static const cm_log_shape shapes[] = {
        [CM_SHAPE_DESK] =
            {"Case ID,Activity,Start Timestamp,Complete Timestamp,Position,Customer,Product,Type,"
             "Resource\n",
             .activities = DESK_ACTIVITIES, .resources = 60, .fanout = 4, .mean_length = 4,
             .mean_wait_ms = 6e6, .mean_work_ms = 4e5, .print = print_desk},
        [CM_SHAPE_ERP] = {"Case ID,Activity,Timestamp,Resource,Vendor,Company,Category,Amount\n",
                          .activities = ERP_ACTIVITIES, .resources = 2000, .fanout = 6, .mean_length = 12.5,
                          .tie_chance = 0.15, .mean_wait_ms = 9e7, .print = print_erp},
    };
    return &shapes[shape];
}
